description: the smallest start
extend: read-edit
tools: [sh]
