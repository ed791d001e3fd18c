description: most work
extend: tuned
tools: [Bash, Read, Edit, Write, ExitPlanMode]
short_descriptions: on
system_prompt: >-
  You are a coding agent. Search first, then read only what you need. Check your work. Be brief.
  Never run destructive commands, commit or push unless asked.
autocompact: 200k
mcp_servers: []
env:
  CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS: 1
  # The side requests: a title, the next prompt and a recap.
  CLAUDE_CODE_DISABLE_TERMINAL_TITLE: 1
  CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: false
  CLAUDE_CODE_ENABLE_AWAY_SUMMARY: 0
