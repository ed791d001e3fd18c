name: React
when: ["*.tsx", "*.jsx"]
together:
  - ["*.tsx", "*.css", "*.scss", "*.module.css", "*.module.scss", "*.styles.ts", "*.stories.tsx", "*.types.ts"]
  - ["*.jsx", "*.css", "*.scss", "*.module.css", "*.module.scss", "*.styles.js", "*.stories.jsx"]
  - [page.tsx, layout.tsx, loading.tsx]
words:
  route navigation provider: [App.tsx, App.jsx, routes.tsx, router.tsx]
  theme colour color font: ["tailwind.config.*", "theme.*", globals.css, index.css]
