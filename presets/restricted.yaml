description: reading untrusted code
extend: read-edit
tools: [Read, Grep, Glob]
flags: --restricted
