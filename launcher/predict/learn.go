package predict

import (
	"maps"
	"math"
	"slices"
	"time"
)

// stiffness is how many tasks the starting weights are worth.
const stiffness = 3

// Learn adjusts the thresholds, and the weights when enough tasks are new to them.
func (m *Memory) Learn(evidence func(id int) Evidence) {
	now := time.Now()
	m.learnThresholds(now)
	unseen := 0
	for _, t := range m.Tasks {
		if t.ID > m.Fitted && t.scored() {
			unseen++
		}
	}
	if unseen < refitEvery {
		return
	}
	m.Fitted = m.Last
	samples := map[string][]Sample{}
	for i := range m.Tasks {
		if t := &m.Tasks[i]; t.ID > m.Reset && t.scored() && len(t.Edited) > 0 {
			s := evidence(t.ID).sample(t, t.Weight(now)*math.Exp2(float64(t.ID-m.Last)/100))
			samples[allDomains] = append(samples[allDomains], s)
			if t.Domain != GeneralDomain {
				samples[t.Domain] = append(samples[t.Domain], s)
			}
		}
	}
	if len(samples[allDomains]) >= needForWeights {
		m.refit(allDomains, samples[allDomains], Defaults())
	}
	for domain, own := range samples {
		if domain != allDomains && len(own) >= needForDomain {
			m.refit(domain, own, m.WeightsFor(allDomains))
		}
	}
}

// refit changes a domain's weights only if fitting the older tasks does better
// on the newer ones, which it has not seen, and the result does better on all.
func (m *Memory) refit(domain string, samples []Sample, prior Vector) {
	const steps = 25
	current, cut := m.WeightsFor(domain), len(samples)*2/3
	if !better(samples[cut:], Fit(samples[:cut], prior, stiffness, steps), current) {
		return
	}
	if w := Fit(samples, prior, stiffness, steps); better(samples, w, current) {
		if m.Weights == nil {
			m.Weights = map[string]map[string]float32{}
		}
		m.Weights[domain] = w.ByName()
	}
}

func better(samples []Sample, w, than Vector) bool {
	const noise = 1e-9
	a, b := Measure(samples, w), Measure(samples, than)
	return a.Hit > b.Hit-noise && a.Recall > b.Recall-noise && a.MRR > b.MRR+noise
}

// learnThresholds picks for each type of task the threshold that best balances
// files wrongly named against files missed.
func (m *Memory) learnThresholds(now time.Time) {
	byType := map[string][]*Task{}
	for i := range m.Tasks {
		if t := &m.Tasks[i]; t.ID > m.Reset && t.scored() {
			byType[t.Type] = append(byType[t.Type], t)
		}
	}
	maps.DeleteFunc(byType, func(_ string, tasks []*Task) bool { return len(tasks) < needForType })
	m.Thresholds = map[string]float64{}
	for taskType, tasks := range byType {
		most := fScore(tasks, defaultThreshold, now) + .02
		for _, threshold := range []float64{.03, .05, .12, .2, .3, .5} {
			if f := fScore(tasks, threshold, now); f > most {
				m.Thresholds[taskType], most = threshold, f
			}
		}
	}
}

func fScore(tasks []*Task, threshold float64, now time.Time) float64 {
	var right, all float64
	for _, t := range tasks {
		weight := t.Weight(now)
		all += weight * float64(min(len(t.Edited), maxConfident))
		for _, g := range t.Predicted[:min(len(t.Predicted), maxConfident)] {
			if float64(g.Score) >= threshold {
				if all += weight; slices.Contains(t.Edited, g.Path) {
					right += weight
				}
			}
		}
	}
	return 2 * right / max(all, 1e-9)
}
