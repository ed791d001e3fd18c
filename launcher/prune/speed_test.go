package prune_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"claudecut/bench/clitest"
	"claudecut/bench/standin"
)

// BenchmarkAddedTime reports the time from one request to the next, in the same
// session with no plugin, with pruning off and with it on. Each request counts
// with its fastest run, which leaves out the machine's other work.
func BenchmarkAddedTime(b *testing.B) {
	const requests = 30
	fastest := map[string][]time.Duration{}
	for b.Loop() {
		for _, arm := range []string{"plain", "off", "on"} {
			gaps := timeRequests(b, arm, requests)
			for i, gap := range fastest[arm] {
				gaps[i] = min(gaps[i], gap)
			}
			fastest[arm] = gaps
		}
	}
	for arm, gaps := range fastest {
		slices.Sort(gaps)
		b.ReportMetric(gaps[len(gaps)/2].Seconds()*1000, arm+"-median-ms")
		b.ReportMetric(gaps[len(gaps)-1].Seconds()*1000, arm+"-worst-ms")
	}
}

func timeRequests(b *testing.B, arm string, requests int) (gaps []time.Duration) {
	var s *clitest.Session
	s = clitest.New(b, standin.Steps(requests, func(i int, _ *standin.Request) standin.Reply {
		return standin.Use("Read", map[string]any{"file_path": s.Path(fmt.Sprint(i))})
	}))
	for i := range requests {
		s.Write(fmt.Sprint(i), strings.Repeat("too little to prune\n", 5))
	}
	if arm != "plain" {
		s.Config("prune: " + arm + "\n")
		(&session{Session: s}).install(s.Bin)
	}
	s.Try(s.Claude, "-p", "--tools=Read", "go")
	all := s.Requests()
	if len(all) != requests+1 {
		b.Fatalf("%d requests", len(all))
	}
	// The first calls also warm the CLI up.
	for i := 3; i < len(all); i++ {
		gaps = append(gaps, all[i].Time.Sub(all[i-1].Time))
	}
	return gaps
}
