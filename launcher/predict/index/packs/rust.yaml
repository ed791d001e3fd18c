name: Rust
when: [Cargo.toml]
together:
  - ["*.rs", "*.stderr"]
  - [main.rs, lib.rs, cli.rs]
words:
  dependency upgrade bump crate msrv: [Cargo.toml]
  clippy: [clippy.toml, .clippy.toml]
  toolchain: ["rust-toolchain*"]
