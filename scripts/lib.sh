# shellcheck shell=sh
# Shared by the scripts beside it, which set $root first.

tools=${CLAUDECUT_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/claudecut-dev}
pinned_claude=2.1.358

# build FILE makes the static binary.
build() {
	mkdir -p "$(dirname "$1")"
	version=$(git -C "${root:?}" describe --tags --always 2>/dev/null || echo dev)
	CGO_ENABLED=0 go -C "$root" build -trimpath -ldflags "-s -w -X main.version=$version" -o "$1" ./cmd/claudecut
}

# npm_tool NAME PACKAGE... installs packages once, and prints their node_modules.
npm_tool() {
	dir=$tools/$1
	shift
	if [ ! -e "$dir/installed" ]; then
		npm install --silent --ignore-scripts --no-audit --no-fund --prefix "$dir" "$@" >&2 || return
		touch "$dir/installed"
	fi
	echo "$dir/node_modules"
}

# go_tool NAME PACKAGE@VERSION installs a program once, and prints its path.
go_tool() {
	dir=$tools/$1-${2##*@}
	[ -x "$dir/$1" ] || GOBIN=$dir go install "$2" >&2 || return
	echo "$dir/$1"
}

# platform prints the name that npm packages give this machine's kind.
platform() {
	node -p 'process.platform + "-" + process.arch'
}

# claude_cli [VERSION] installs Claude Code from npm, and prints its path.
claude_cli() {
	version=${1:-$pinned_claude}
	[ "$version" != latest ] || version=$(npm view @anthropic-ai/claude-code version) || return
	modules=$(npm_tool "claude-$version" "@anthropic-ai/claude-code@$version") || return
	echo "$modules/@anthropic-ai/claude-code-$(platform)/claude"
}

# system_tool NAME prints the path of a program that neither Go nor npm has,
# and installs it first if need be.
system_tool() {
	PATH=$PATH:$tools/$1/bin
	if ! command -v "$1" >/dev/null; then
		if command -v micromamba; then
			micromamba create -q -y -p "$tools/$1" -c conda-forge "$1"
		elif command -v brew; then
			brew install "$1"
		elif [ "$(id -u)" = 0 ]; then
			apt-get update -qq && apt-get install -y -qq "$1"
		else
			sudo apt-get install -y "$1"
		fi >&2
	fi
	command -v "$1"
}
