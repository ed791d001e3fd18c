description: scripts and quick questions
extend: read-edit
tools: [Bash]
