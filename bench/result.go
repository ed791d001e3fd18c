package bench

import (
	"claudecut/bench/standin"
	"claudecut/launcher/cost"
	"claudecut/launcher/transcript"
)

// Result is what one arm spent on some work.
type Result struct {
	Dollars    float64 `json:"dollars"`
	Requests   int     `json:"requests"`
	Input      int     `json:"input_tokens"`
	Output     int     `json:"output_tokens"`
	CacheRead  int     `json:"cache_read_tokens"`
	CacheWrite int     `json:"cache_write_tokens"`
	// First and Peak are the tokens of the first request and of the largest.
	First     int `json:"first_request_tokens"`
	Peak      int `json:"peak_tokens"`
	Prunes    int `json:"prunes"`
	Rereads   int `json:"rereads"`
	Summaries int `json:"summaries"`
	Refused   int `json:"refused"`
}

func (r *Result) charge(price cost.Price, u standin.Usage) {
	r.add(Result{
		Dollars: price.Cost(transcript.Usage{
			Input: u.Input, Output: u.Output, CacheRead: u.CacheRead, CacheWrite5m: u.CacheWrite5m, CacheWrite1h: u.CacheWrite1h,
		}),
		Requests: 1,
		Input:    u.Input, Output: u.Output, CacheRead: u.CacheRead, CacheWrite: u.CacheWrite5m + u.CacheWrite1h,
		First: u.Context(), Peak: u.Context(),
	})
}

func (r *Result) add(o Result) {
	if r.Requests == 0 {
		r.First = o.First
	}
	r.Dollars += o.Dollars
	r.Requests += o.Requests
	r.Input += o.Input
	r.Output += o.Output
	r.CacheRead += o.CacheRead
	r.CacheWrite += o.CacheWrite
	r.Peak = max(r.Peak, o.Peak)
	r.Prunes += o.Prunes
	r.Rereads += o.Rereads
	r.Summaries += o.Summaries
	r.Refused += o.Refused
}
