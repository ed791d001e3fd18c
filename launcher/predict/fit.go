package predict

import (
	"math"
	"slices"
)

// Sample is a past query: the signals of its candidates, and which were right.
type Sample struct {
	Rows  []Vector
	Right []int
	// Answers counts the right files, those that were no candidates included.
	Answers int
	Weight  float64
}

// Accuracy is a mean over queries: whether a right file was in the top five,
// the share of the right files there, and 1/rank of the first in the top twenty.
type Accuracy struct {
	Queries int     `json:"queries"`
	Hit     float64 `json:"hit_at_5"`
	Recall  float64 `json:"recall_at_5"`
	MRR     float64 `json:"mrr"`
}

// Add counts a query, given the places, from 0, of the right files that were ranked.
func (a *Accuracy) Add(places []int, answers int) {
	var hit, recall, mrr float64
	for _, place := range places {
		if place < 5 {
			hit, recall = 1, recall+1/float64(answers)
		}
		if place < 20 {
			mrr = max(mrr, 1/float64(place+1))
		}
	}
	a.Merge(Accuracy{1, hit, recall, mrr})
}

// Merge counts the queries of b too.
func (a *Accuracy) Merge(b Accuracy) {
	a.Queries += b.Queries
	share := float64(b.Queries) / float64(max(a.Queries, 1))
	a.Hit, a.Recall, a.MRR = a.Hit+(b.Hit-a.Hit)*share, a.Recall+(b.Recall-a.Recall)*share, a.MRR+(b.MRR-a.MRR)*share
}

// Places finds the right files in a ranking.
func Places(ranked, right []string) (places []int) {
	for place, path := range ranked {
		if slices.Contains(right, path) {
			places = append(places, place)
		}
	}
	return places
}

func (s *Sample) scores(w *Vector) []float32 {
	scores := make([]float32, len(s.Rows))
	for i := range s.Rows {
		scores[i] = s.Rows[i].dot(w)
	}
	return scores
}

// Measure ranks the samples again with other weights.
func Measure(samples []Sample, w Vector) (a Accuracy) {
	for _, s := range samples {
		scores, places := s.scores(&w), make([]int, len(s.Right))
		for i, right := range s.Right {
			for other, score := range scores {
				if score > scores[right] || score == scores[right] && other < right {
					places[i]++
				}
			}
		}
		a.Add(places, s.Answers)
	}
	return a
}

// shares turns scores into each one's share of the whole, in place.
func shares(scores []float32) []float32 {
	if len(scores) == 0 {
		return nil
	}
	top, sum := slices.Max(scores), float32(0)
	for i, score := range scores {
		scores[i] = float32(math.Exp(float64(score - top)))
		sum += scores[i]
	}
	for i := range scores {
		scores[i] /= sum
	}
	return scores
}

// Fit finds the weights that give the right files the largest share. It holds
// them to prior as firmly as stiffness samples would, so that a few move them little.
func Fit(samples []Sample, prior Vector, stiffness float64, steps int) Vector {
	w := prior
	var speed, scale [Signals]float64
	for step := range steps {
		var slope [Signals]float64
		for _, s := range samples {
			if len(s.Right) == 0 {
				continue
			}
			miss := shares(s.scores(&w))
			for _, right := range s.Right {
				miss[right] -= 1 / float32(len(s.Right))
			}
			for i, m := range miss {
				if m > 1e-4 || m < 0 {
					for k, value := range &s.Rows[i] {
						slope[k] += float64(m*value) * s.Weight
					}
				}
			}
		}
		// Adam's rule, since the signals differ widely in how often they speak.
		for k := range w {
			g := slope[k] + stiffness*float64(w[k]-prior[k])
			speed[k], scale[k] = .7*speed[k]+.3*g, .95*scale[k]+.05*g*g
			w[k] -= float32(.3 * (1 - float64(step)/float64(steps)) * speed[k] / (math.Sqrt(scale[k]/(1-math.Pow(.95, float64(step+1)))) + 1e-3))
		}
	}
	return w
}
