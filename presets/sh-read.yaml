description: sh, with images and PDFs
extend: sh
tools: [+Read]
