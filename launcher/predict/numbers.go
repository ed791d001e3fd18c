package predict

import (
	"cmp"
	"math"
	"slices"
)

func ln(v float32) float32   { return float32(math.Log(float64(v))) }
func sqrt(v float32) float32 { return float32(math.Sqrt(float64(v))) }

// idf is BM25's worth of a term that with of all the documents have.
func idf(with, all int) float32 { return ln(1 + (float32(all-with)+.5)/(float32(with)+.5)) }

// rarity is idf from 0 to 1.
func rarity(with, all int) float32 { return idf(with, all) / idf(0, all) }

func truth(b bool) float32 {
	if b {
		return 1
	}
	return 0
}

func sum(values []float32) (total float32) {
	for _, v := range values {
		total += v
	}
	return total
}

func divide(values []float32, by float32) {
	if by > 0 {
		for i := range values {
			values[i] /= by
		}
	}
}

func normalise(values []float32) { divide(values, slices.Max(values)) }

// best returns the places of the n largest values above zero, largest first.
func best(values []float32, n int) []int {
	order := func(a, b int) int { return cmp.Or(cmp.Compare(values[b], values[a]), a-b) }
	var top []int
	floor := float32(0)
	for i, v := range values {
		if v > floor {
			if top = append(top, i); len(top)/2 > n {
				slices.SortFunc(top, order)
				top, floor = top[:n], values[top[n]]
			}
		}
	}
	slices.SortFunc(top, order)
	return top[:min(n, len(top))]
}
