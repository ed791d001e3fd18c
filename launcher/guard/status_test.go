package guard

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"claudecut/launcher/ui"
)

func statusInput(tokens int) string {
	return fmt.Sprintf(`{"session_id":"s","model":{"display_name":"Opus 5.6"},"effort":{"level":"medium"},
	"context_window":{"context_window_size":1000000,"current_usage":{"input_tokens":1000,"cache_read_input_tokens":%d,"output_tokens":900}},
	"prompt_cache":{"expires_at":1250},
	"rate_limits":{"five_hour":{"used_percentage":23.4,"resets_at":4900},"seven_day":{"used_percentage":41,"resets_at":99000}}}`, tokens-1000)
}

func status(t testing.TB, input string, now int64, width int) string {
	t.Helper()
	s, err := ReadStatus(strings.NewReader(input), 200_000, time.Unix(now, 0))
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(s.Lines(width), "\n")
}

func TestStatusLine(t *testing.T) {
	scratch(t, "")
	for tokens, colour := range map[int]string{60_000: "\x1b[32m60k", 120_000: "\x1b[33m120k", 150_000: "\x1b[31m150k"} {
		if line := status(t, statusInput(tokens), 1000, 100); !strings.Contains(line, colour) || strings.Contains(line, "\n") != (tokens > 60_000) {
			t.Errorf("at %d: %q", tokens, line)
		}
	}
	t.Setenv("NO_COLOR", "1")
	same(t, "all", status(t, statusInput(60_000), 1000, 100), "Opus 5.6 medium · ████░░░░░░ 60k/150k routine · cache 4m · 5h 23% · 7d 41%")
	same(t, "later", status(t, statusInput(60_000), 5000, 100), "Opus 5.6 medium · ████░░░░░░ 60k/150k routine · cache cold · 7d 41%")
	same(t, "narrow", status(t, statusInput(120_000), 1000, 40), "Opus 5.6 medium · 120k/150k · cache 4m\nsoon: /wrap, then /clear")
	same(t, "odd", status(t, `{"model":{"id":"m\u001b[2J\n"},"context_window":null,"rate_limits":{"five_hour":{}},"effort":7}`, 0, 100), "m\ufffd[2J  · routine")
}

func TestStatusFitsAnyWidth(t *testing.T) {
	scratch(t, "profile: creative")
	t.Setenv("NO_COLOR", "1")
	for width := 9; width < 120; width++ {
		lines := status(t, statusInput(155_000), 1000, width)
		for line := range strings.SplitSeq(lines, "\n") {
			if ui.Width(line) > width || !strings.Contains(lines, "155k/150k") {
				t.Fatalf("at %d columns: %q", width, lines)
			}
		}
	}
}

func TestStatusReadsTheTranscript(t *testing.T) {
	scratch(t, "")
	t.Setenv("NO_COLOR", "1")
	const reply = `{"type":"assistant","message":{"id":"m","model":"claude-opus-5-6","usage":{"input_tokens":170000,"output_tokens":5}}}` + "\n"
	const boundary = `{"type":"system","subtype":"compact_boundary","compactMetadata":{"preTokens":170000%s}}` + "\n"
	for transcript, want := range map[string]string{
		reply: "██████████ 170k/150k routine",
		reply + fmt.Sprintf(boundary, `,"postTokens":12000`): "█░░░░░░░░░ 12k/150k routine",
		reply + fmt.Sprintf(boundary, ""):                    "routine",
	} {
		write(t, "t.jsonl", transcript)
		line, _, _ := strings.Cut(status(t, `{"transcript_path":"t.jsonl","context_window":{"total_input_tokens":170000,"current_usage":null}}`, 0, 100), "\n")
		same(t, "line", line, want)
	}
}

func FuzzStatus(f *testing.F) {
	scratch(f, "")
	f.Setenv("NO_COLOR", "1")
	f.Add(statusInput(130_000), uint8(40))
	f.Fuzz(func(t *testing.T, input string, width uint8) {
		s, err := ReadStatus(strings.NewReader(input), 0, time.Unix(1000, 0))
		if err != nil {
			return
		}
		for _, line := range s.Lines(9 + int(width)) {
			if line != ui.Text(line) || ui.Width(line) > 9+int(width) {
				t.Errorf("%q in %d columns", line, 9+int(width))
			}
		}
	})
}

// BenchmarkStatus takes the context from the input, and from the end of a 40 MB transcript.
func BenchmarkStatus(b *testing.B) {
	scratch(b, "guard.mode: enforce")
	path := filepath.Join(b.TempDir(), "t.jsonl")
	reply := `{"type":"assistant","message":{"id":"m","model":"claude-opus-5-6","content":"` + strings.Repeat("x", 4000) + `","usage":{"input_tokens":130000}}}` + "\n"
	write(b, path, strings.Repeat(reply, 10_000))
	for name, input := range map[string]string{"input": statusInput(130_000), "transcript": fmt.Sprintf(`{"transcript_path":%q}`, path)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				status(b, input, 1000, 100)
			}
		})
	}
}
