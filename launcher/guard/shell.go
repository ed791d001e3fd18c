package guard

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A longer command is writing a file, not reading one.
const maxCommand = 8 << 10

// ShellWhole lists the files that command would print whole to the model. What
// it cannot tell without running the command, it leaves out.
func ShellWhole(dir, command string) []File {
	if len(command) > maxCommand {
		return nil
	}
	parsed, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return nil
	}
	w := shellWalk{dir: dir}
	w.statements(parsed.Stmts...)
	return w.files
}

type shellWalk struct {
	dir   string
	files []File
}

func (w *shellWalk) statements(statements ...*syntax.Stmt) {
	for _, s := range statements {
		if slices.ContainsFunc(s.Redirs, takesOutput) {
			continue
		}
		switch cmd := s.Cmd.(type) {
		case *syntax.CallExpr:
			w.call(cmd.Args, s.Redirs)
		case *syntax.Block:
			w.statements(cmd.Stmts...)
		case *syntax.Subshell:
			dir := w.dir
			w.statements(cmd.Stmts...)
			w.dir = dir
		case *syntax.BinaryCmd:
			// Only the end of a pipe reaches the model, unless that end passes everything on.
			end, _ := cmd.Y.Cmd.(*syntax.CallExpr)
			piped := cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll
			if !piped || end != nil && printsAll(end.Args) && !slices.ContainsFunc(cmd.Y.Redirs, takesOutput) {
				w.statements(cmd.X)
			}
			w.statements(cmd.Y)
		}
	}
}

func takesOutput(r *syntax.Redirect) bool {
	return (r.N == nil || r.N.Value == "1") && slices.Contains([]syntax.RedirOperator{syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll}, r.Op)
}

func printsAll(args []*syntax.Word) bool {
	return len(args) > 0 && slices.Contains([]string{"cat", "tac", "nl", "less", "more", "bat", "batcat"}, filepath.Base(args[0].Lit())) &&
		!slices.ContainsFunc(args, func(a *syntax.Word) bool { return a.Lit() == "-r" || strings.HasPrefix(a.Lit(), "--line-range") })
}

func (w *shellWalk) call(args []*syntax.Word, redirects []*syntax.Redirect) {
	if len(args) == 2 && args[0].Lit() == "cd" {
		w.dir = resolve(w.dir, literal(args[1]))
	}
	if !printsAll(args) {
		return
	}
	words := slices.Clone(args[1:])
	for _, r := range redirects {
		if r.Op == syntax.RdrIn {
			words = append(words, r.Word)
		}
	}
	for _, word := range words {
		path := resolve(w.dir, literal(word))
		files := stat(path)
		if files == nil && strings.ContainsAny(word.Lit(), "*?[") {
			matches, _ := filepath.Glob(path)
			files = stat(matches...)
		}
		w.files = append(w.files, files...)
	}
}

// literal is a word without its quotes, or "" if it takes a shell to expand it.
func literal(word *syntax.Word) string {
	var text strings.Builder
	for _, part := range word.Parts {
		if quoted, ok := part.(*syntax.DblQuoted); ok && len(quoted.Parts) == 1 {
			part = quoted.Parts[0]
		}
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(strings.ReplaceAll(part.Value, `\`, ""))
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		default:
			return ""
		}
	}
	return text.String()
}
