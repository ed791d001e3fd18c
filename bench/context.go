package bench

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"claudecut/bench/standin"
	"claudecut/launcher/claude"
	"claudecut/launcher/state"
	"claudecut/launcher/ui"
	"claudecut/presets"
)

// Context is what a session's first request holds, under stock and under a preset.
type Context struct {
	Preset string `json:"preset"`
	// Blocks come largest first.
	Blocks []ContextBlock `json:"blocks"`
	Total  ContextTokens  `json:"total"`
	// Unreached names the MCP servers that did not connect, and so are missing.
	Unreached []string `json:"unreached_mcp_servers,omitempty"`
}

// ContextBlock is one part of the request.
type ContextBlock struct {
	part
	ContextTokens
}

// ContextTokens is a size in both arms, estimated from its bytes.
type ContextTokens struct {
	Stock  int `json:"stock_tokens"`
	Preset int `json:"preset_tokens"`
}

// Context captures the first request of a session in dir under stock and under preset.
func (rig Rig) Context(ctx context.Context, dir string, preset *presets.Preset) (*Context, error) {
	stock, err := presets.Load(presets.Stock)
	if err != nil {
		return nil, err
	}
	report := &Context{Preset: preset.Name}
	var captures [2]*capture
	group, ctx := errgroup.WithContext(ctx)
	for i, p := range []*presets.Preset{stock, preset} {
		group.Go(func() (err error) {
			captures[i], err = rig.capture(ctx, Arm{p.Name, p, p.Plugin}, dir)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	sizes := map[part][2]int{}
	for i, c := range captures {
		report.Unreached = distinct(append(report.Unreached, c.unreached...))
		for p, bytes := range c.split(c.shorten(dir)) {
			both := sizes[p]
			both[i] += (bytes + standin.BytesPerToken - 1) / standin.BytesPerToken
			sizes[p] = both
		}
	}
	slices.Sort(report.Unreached)
	for p := range sizes {
		report.Blocks = append(report.Blocks, ContextBlock{p, ContextTokens{sizes[p][0], sizes[p][1]}})
		report.Total.Stock += sizes[p][0]
		report.Total.Preset += sizes[p][1]
	}
	slices.SortFunc(report.Blocks, func(a, b ContextBlock) int {
		return cmp.Or(max(b.Stock, b.Preset)-max(a.Stock, a.Preset), strings.Compare(a.Name, b.Name))
	})
	return report, nil
}

// shorten names a file as the user knows it.
func (c *capture) shorten(dir string) func(string) string {
	dir, _ = filepath.EvalSymlinks(dir)
	return func(path string) string {
		if _, rest, ok := strings.Cut(path, c.config); ok {
			path = claude.ConfigDir() + rest
		}
		if rest, ok := strings.CutPrefix(path, dir+"/"); ok {
			return rest
		}
		if rest, ok := strings.CutPrefix(path, state.Home()+"/"); ok {
			return "~/" + rest
		}
		return path
	}
}

func (c *Context) String() string {
	table := ui.NewTable("block", ">stock", ">"+c.Preset, "to remove it")
	cell := func(tokens int) string {
		if tokens == 0 {
			return "-"
		}
		return ui.Count(tokens)
	}
	for _, b := range c.Blocks {
		table.Row(b.Name, cell(b.Stock), cell(b.Preset), b.Remove)
	}
	table.Row("total", cell(c.Total.Stock), cell(c.Total.Preset))
	text := fmt.Sprintf("%s\nTokens in every request before your first word, estimated at %d bytes each.\n", table, standin.BytesPerToken)
	if len(c.Unreached) > 0 {
		text += "MCP servers not counted, since they are remote, need a login or did not start: " + ui.Text(strings.Join(c.Unreached, ", ")) + "\n"
	}
	return text
}

// RunsUntrusted reports whether a session in dir would run hooks or servers of a
// project that the user has not yet trusted in Claude Code.
func RunsUntrusted(dir string) bool {
	global, _ := claude.ReadJSON(claude.GlobalFile())
	for path, project := range global.Get("projects").Map() {
		if project.Get("hasTrustDialogAccepted").Bool() && within(dir, path) {
			return false
		}
	}
	servers, _ := claude.ReadJSON(filepath.Join(state.ProjectRoot(dir), ".mcp.json"))
	return servers.Exists() || slices.ContainsFunc(claude.ReadSettings(dir, nil), func(s claude.Source) bool {
		return s.Scope == claude.Project || s.Scope == claude.Local
	})
}
