package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/alecthomas/kong"

	"claudecut/launcher/config"
	"claudecut/launcher/ui"
)

// The groups under which --help lists the verbs.
const (
	groupSee      = "See what it costs"
	groupAim      = "Aim a task"
	groupManage   = "Manage"
	groupInstall  = "Change Claude Code's own config"
	groupInternal = "Started by Claude Code"
)

// verb is a command of ours. Each registers itself from its own file.
type verb struct {
	group string
	help  string
	// cmd points to a kong grammar. A Run method may ask for a *config.Config,
	// which is then loaded for the working directory.
	cmd any
}

var verbs = map[string]verb{}

// parser builds the grammar of this verb alone, so that no verb pays for another.
func (v verb) parser(name string) (*kong.Kong, error) {
	return kong.New(v.cmd, kong.Name("claudecut "+name), kong.Description(v.help),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoAppSummary: true}), kong.Help(printVerbHelp),
		kong.BindSingletonProvider(func() (*config.Config, error) { return config.Load(".") }))
}

func (v verb) run(name string, args []string) error {
	parser, err := v.parser(name)
	if err != nil {
		return err
	}
	ctx, err := parser.Parse(args)
	if parse, ok := errors.AsType[*kong.ParseError](err); ok {
		return usageError(parse.Context, err)
	} else if err != nil {
		return err
	}
	// An empty value, as from an unset variable, would pass for a flag that was left out.
	for _, step := range ctx.Path {
		if f := step.Flag; f != nil && slices.Contains([]reflect.Kind{reflect.String, reflect.Slice}, f.Target.Kind()) && f.Target.Len() == 0 {
			return usageError(ctx, fmt.Errorf("--%s needs a value", f.Name))
		}
	}
	return ctx.Run()
}

// usageError puts a fault in a verb's command line in our words.
func usageError(ctx *kong.Context, err error) error {
	command, text := ctx.Model.Name, err.Error()
	if node := ctx.Selected(); node != nil {
		if text = strings.TrimPrefix(text, node.Path()+": "); node != node.Parent.DefaultCmd {
			command += " " + node.Name
		}
	}
	for _, r := range [][2]string{
		{`^(\S+): (expected \S+ value but got "EOL"|missing value).*`, "$1 needs a value"},
		{`^(\S+): expected \S+ value but got ("-\d.*") \(short flag\).*`, "$1 cannot be $2"},
		{`^(\S+): expected \S+ value but got (".*") \(\w+ flag\).*`, "$1 needs a value before $2"},
		{`^expected "(.*)"$`, "missing $1"},
		{`^expected one of`, "missing one of"},
		{`^unknown flag -(\d| ).*`, "a value that starts with - needs -- before it"},
		{`can't be`, "cannot be"},
	} {
		text = regexp.MustCompile(r[0]).ReplaceAllString(text, r[1])
	}
	hint, _ := ui.Explain(err)
	return ui.Errorf("%s", text).Hint("%s", cmp.Or(hint, "see: "+command+" --help")).Exit(ui.ExitUsage)
}

// count is a flag's number that must be 1 or more, so 0 says that it was left out.
type count int

func (c *count) UnmarshalText(text []byte) error {
	n, err := strconv.ParseInt(string(text), 10, 32)
	if err != nil || n < 1 {
		return fmt.Errorf("%q is not a whole number of 1 or more", text)
	}
	*c = count(n)
	return nil
}

// show prints a report, as JSON if that was asked for.
func show(report fmt.Stringer, asJSON bool) error {
	if asJSON {
		return ui.JSON(os.Stdout, report)
	}
	_, err := fmt.Print(report)
	return err
}

var errCancelled = errors.New("cancelled, so nothing was done")

// confirm asks, and takes a no as a failure.
func confirm(question string) error {
	yes, err := ui.Confirm(question)
	if err == nil && !yes {
		return errCancelled
	}
	return err
}
