description: scripts and quick questions
extend: read-edit
tools: [Bash]
env:
  # Its parameter is a tenth of the request, and & still works.
  CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: 1
