description: Claude Code untouched, the baseline
tools: all
system_prompt: stock
mcp_servers: all
plugin: off
