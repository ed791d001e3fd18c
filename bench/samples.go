package bench

import (
	"math"
	"math/rand/v2"
	"strconv"
	"time"
)

// Samples are the two sessions of the offline bench.
func Samples() []Script {
	return []Script{sample("a short session", 8, 1), sample("a long session", 150, 1)}
}

// sample makes up a session of about that many requests, the same for the same
// seed. Its mix of tools, sizes and pauses is that of the long public
// transcripts: see docs/bench.md.
func sample(name string, requests int, seed uint64) Script {
	random := rand.New(rand.NewPCG(seed, 0))
	// Most sizes are small and a few are large.
	size := func(mean int) int { return int(float64(mean) * math.Exp(random.NormFloat64()-0.5)) }
	s := Script{Name: name, Density: usualDensity}
	var files []string
	for turnOver := true; len(s.Steps) < requests-1; {
		step := Step{Pause: 10 * time.Second, Thinking: size(300), Text: size(55)}
		if turnOver {
			step.Prompt, step.Pause = size(750), time.Duration(size(250))*time.Second
		}
		if turnOver = len(s.Steps) > 6 && random.IntN(10) == 0; turnOver {
			step.Text = size(950)
			s.add(step)
			continue
		}
		switch pick := random.IntN(100); {
		case pick < 25 || len(files) == 0:
			files = append(files, strconv.Itoa(len(files)))
			step.Calls = []Call{{Tool: toolRead, File: files[len(files)-1], Result: size(4500)}}
		case pick < 43:
			step.Calls = []Call{{Tool: toolEdit, File: files[max(0, len(files)-1-random.IntN(3))], Input: size(1200)}}
		case pick < 44:
			files = append(files, strconv.Itoa(len(files)))
			step.Calls = []Call{{Tool: toolWrite, File: files[len(files)-1], Input: size(6500)}}
		default:
			step.Calls = []Call{{Tool: toolShell, Input: size(250), Result: size(1400)}}
		}
		s.add(step)
	}
	s.end()
	return s
}
