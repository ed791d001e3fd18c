# The .deb. scripts/release runs nfpm in a folder that holds an archive's files.
name: claudecut
version: ${VERSION}
version_schema: none
arch: ${ARCH}
section: devel
priority: optional
maintainer: claudecut
license: MIT
description: |-
  Claude Code for far fewer tokens
  Typed in place of claude, it runs your own Claude Code with a small start,
  prunes old tool output and shows what each session costs.
suggests: [git]
contents:
  - { src: claudecut, dst: /usr/bin/claudecut }
  - { src: completions/claudecut.bash, dst: /usr/share/bash-completion/completions/claudecut }
  - { src: completions/_claudecut, dst: /usr/share/zsh/vendor-completions/_claudecut }
  - { src: completions/claudecut.fish, dst: /usr/share/fish/vendor_completions.d/claudecut.fish }
  - { src: LICENSE, dst: /usr/share/doc/claudecut/copyright }
  - { src: README.md, dst: /usr/share/doc/claudecut/README.md }
  - { src: docs, dst: /usr/share/doc/claudecut/docs, type: tree }
