package transcript

import (
	"cmp"
	"math"
	"slices"
)

// File is the figures of one transcript, with none of its text.
type File struct {
	// Folder is the name of the project's folder.
	Path, Folder string
	// Cwd is the folder in which the session started, if the file says.
	Cwd string
	// Requests has the main thread first, in order, and then the others.
	Requests    []Request
	Results     []Result
	Compactions []Compaction
	// Names holds the models and tools that the lists refer to.
	Names []string
	// Damaged counts the lines that could not be read.
	Damaged int

	stamp stamp
	// named is the session that the path names, and session the one that the records do.
	named, session string
	main           bool
	// began is the first time in the file, and end how far its whole lines reach.
	began, end int64
	// inherited says that the file began as a copy of another session's.
	inherited bool
}

// Request is one response's figures. It holds no pointer, so that the cache is
// used in place.
type Request struct {
	id uint64
	// At is in Unix milliseconds, or 0 if the transcript has no time for it.
	At int64
	Usage
	// Prompt is the bytes on the user's side since the request before, and Reply
	// the bytes that the model wrote.
	Prompt, Reply uint32
	// Results is the end of this response's part of File.Results.
	Results uint32
	Model   uint16
	Thread  Thread
	// Repeat marks a copy of a response that is counted elsewhere.
	Repeat bool
}

// Result is the size of one tool result.
type Result struct{ Tool, Size uint32 }

// imageSize is the bytes of text that cost about as much as an image.
const imageSize = 5000

// IsMain reports whether the file holds a session's main conversation.
func (f *File) IsMain() bool { return f.main }

// Session is the id of the session that pays for the file's requests.
func (f *File) Session() string { return cmp.Or(f.named, f.session, "unknown") }

func clamp(n int) uint32 { return uint32(min(n, math.MaxUint32)) }

// digest adds to f what the builder has gathered.
func (b *builder) digest(f *File) {
	b.finish()
	index := map[string]uint16{}
	for i, name := range f.Names {
		index[name] = uint16(i)
	}
	name := func(s string) uint16 {
		i, ok := index[s]
		if !ok && len(f.Names) <= math.MaxUint16 {
			i = uint16(len(f.Names))
			index[s], f.Names = i, append(f.Names, s)
		}
		return i
	}
	f.Cwd, f.session = cmp.Or(f.Cwd, b.Cwd), cmp.Or(f.session, b.session)
	f.began = cmp.Or(f.began, b.began.UnixMilli())
	f.inherited = f.inherited || b.inherited || f.main && b.session != "" && b.session != f.named
	f.Compactions = append(f.Compactions, b.Compactions...)
	f.Requests = slices.Grow(f.Requests, len(b.Steps)+len(b.others))
	f.Results = slices.Grow(f.Results, len(b.Calls))
	for _, steps := range [][]Step{b.Steps, b.others} {
		for i := range steps {
			step := &steps[i]
			prompt, reply := 0, step.Text+step.Thinking
			for _, p := range step.Prompts {
				prompt += p.Size + p.Images*imageSize
			}
			for _, call := range step.Calls {
				reply += call.InputSize
				f.Results = append(f.Results, Result{uint32(name(call.Tool)), clamp(call.ResultSize + call.Images*imageSize)})
			}
			if !f.main && step.thread == Main {
				step.thread = Subagent
			}
			f.Requests = append(f.Requests, Request{
				id: step.id, At: max(0, step.Time.UnixMilli()), Usage: step.Usage, Model: name(step.Model), Thread: step.thread,
				Prompt: clamp(prompt), Reply: clamp(reply), Results: clamp(len(f.Results)),
			})
		}
	}
}
