name: Go
when: [go.mod]
together:
  - ["*.go", "*_unix.go", "*_linux.go", "*_darwin.go", "*_windows.go", "*_other.go"]
  - ["*.proto", "*.pb.go", "*_grpc.pb.go"]
words:
  dependency upgrade bump toolchain: [go.mod]
  lint linter: [".golangci.*"]
  release: [".goreleaser.*"]
