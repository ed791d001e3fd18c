name: TypeScript
when: [tsconfig.json, "*.ts"]
together:
  - ["*.ts", "*.types.ts", "*.schema.ts", "*.mock.ts"]
  - ["*.js", "*.d.ts"]
  - ["*.controller.ts", "*.service.ts", "*.module.ts"]
  - ["*.component.ts", "*.component.html", "*.component.css", "*.component.scss"]
words:
  dependency upgrade bump npm script: [package.json]
  compiler strict alias tsc: [tsconfig.json]
  lint linter: ["eslint.config.*", ".eslintrc*", biome.json]
  bundle bundler: ["vite.config.*", "webpack.config.*", "rollup.config.*"]
