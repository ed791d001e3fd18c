package ui

import (
	"os/exec"
	"strings"
	"testing"
	"time"
)

func TestFormats(t *testing.T) {
	for got, want := range map[string]string{
		Count(-123456): "-123,456", Count(1000): "1,000", Tokens(950): "950", Tokens(1234): "1.2k", Tokens(999_600): "1M",
		Tokens(120_400): "120k", Dollars(1234.567): "$1,234.57", Dollars(0.0123): "$0.0123", Dollars(0): "$0.00",
		Span(185 * time.Minute): "3h 5m", Span(48 * time.Hour): "2d", Bar(3, 8, 4): "█▌",
		Text("a\x1b[2J\nb\u202e"): "a\ufffd[2J b\ufffd",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTableAlignsByWidthOnScreen(t *testing.T) {
	table := NewTable("name", ">n")
	table.Row("日本語", "1")
	table.Row("a", "100")
	if want := "name      n\n日本語    1\na       100\n"; table.String() != want {
		t.Errorf("got\n%s", table)
	}
}

func FuzzQuoteSurvivesAShell(f *testing.F) {
	for _, word := range []string{"", "it's $HOME `x` \\ \n*", "~", "=a", "a#b", "é"} {
		f.Add(word)
	}
	f.Fuzz(func(t *testing.T, word string) {
		if strings.Contains(word, "\x00") {
			return
		}
		if got, err := exec.Command("sh", "-c", Quote("printf", "[%s]", word)).Output(); err != nil || string(got) != "["+word+"]" {
			t.Errorf("%q came back as %q, %v", word, got, err)
		}
	})
}
