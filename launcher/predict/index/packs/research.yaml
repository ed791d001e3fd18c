name: Markdown research
when: ["*.bib", "*.qmd", "*.Rmd", references.md, sources.md, bibliography.md, notes.md]
together:
  - ["*.md", "*.bib", "*.notes.md", "*-notes.md"]
  - ["*.qmd", "*.bib"]
  - [outline.md, draft.md]
words:
  cite citation reference source paper bibliography: ["*.bib", references.md, sources.md, bibliography.md]
  outline chapter contents: [outline.md, SUMMARY.md, index.md]
  define definition term: [glossary.md]
