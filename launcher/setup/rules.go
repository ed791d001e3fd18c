package setup

import (
	"slices"
	"strings"

	"claudecut/launcher/claude"
	"claudecut/launcher/ui"
)

const (
	rulesBegin = "<!-- claudecut: begin -->"
	rulesEnd   = "<!-- claudecut: end -->"
	rulesBody  = "\n## Token habits\n" + habits
)

// editRules plans to add the block or take it out. A file that it was never in
// cannot stop a setup, whatever is wrong with that file.
func (p *Plan) editRules(wanted bool, originals map[string]original) error {
	if wanted {
		return p.edit(addition{rulesFile, addRules, removeRules}, originals)
	}
	if _, added := originals[rulesFile]; !added && !hasRules() {
		return nil
	}
	return p.edit(addition{rulesFile, nil, removeRules}, originals)
}

func hasRules() bool {
	data, _ := claude.ReadEditable(configPath(rulesFile))
	_, found, _ := cutRules(data)
	return found
}

// cutRules returns the text less what addRules put there. Lines that the user has
// written between the marks stay.
func cutRules(data []byte) (t claude.Text, found bool, err error) {
	t = claude.DecodeText(data)
	head, rest, found := strings.Cut(t.Body, rulesBegin)
	block, tail, closed := strings.Cut(rest, rulesEnd)
	if found != closed || strings.Count(t.Body, rulesBegin) > 1 || strings.Contains(head, rulesEnd) {
		return t, false, ui.Errorf("%s does not have one pair of claudecut's marks", configPath(rulesFile)).
			Hint("delete the lines from %s to %s by hand", rulesBegin, rulesEnd)
	}
	if nl := t.Newline(); found {
		ours := strings.Split(rulesBody, "\n")
		theirs := slices.DeleteFunc(slices.Collect(strings.Lines(block)), func(line string) bool { return slices.Contains(ours, strings.TrimSpace(line)) })
		if len(theirs) == 0 && strings.HasSuffix(head, nl+nl) {
			head = strings.TrimSuffix(head, nl)
		}
		t.Body = head + strings.Join(theirs, "") + strings.TrimPrefix(tail, nl)
	}
	return t, found, nil
}

func addRules(data []byte) ([]byte, error) {
	t, found, err := cutRules(data)
	if err != nil || found {
		return data, err
	}
	nl := t.Newline()
	if t.Body != "" {
		t.Body = strings.TrimSuffix(t.Body, nl) + nl + nl
	}
	t.Body += strings.ReplaceAll(rulesBegin+rulesBody+rulesEnd+"\n", "\n", nl)
	return t.Bytes(), nil
}

func removeRules(data, _ []byte) ([]byte, error) {
	t, found, err := cutRules(data)
	if err != nil || !found {
		return data, err
	}
	return append([]byte{}, t.Bytes()...), nil
}
