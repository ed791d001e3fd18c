package guard

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"claudecut/launcher/config"
	"claudecut/launcher/ui"
)

const (
	dev      = "dev"
	creative = "creative"

	proseInstruction = "This is writing, not code. Answer in prose, at the length that the piece needs. " +
		"Keep the writer's voice, and change only what they ask you to."
	// An instruction cannot be taken out of a history, so it is withdrawn.
	withdrawal = "The earlier instruction from the user's profile no longer applies."
)

// Profile is the guard's settings under a profile's name.
type Profile struct {
	Name string
	config.Rules
	// Problem describes an unknown profile in the config, or is "".
	Problem string
}

func profileNames() []string { return []string{dev, creative} }

// ProfileOf returns the profile that the config chooses, or dev for an unknown one.
func ProfileOf(c *config.Config) Profile {
	p := Profile{Name: strings.ToLower(strings.TrimSpace(c.Profile)), Rules: c.Rules}
	for _, name := range slices.Sorted(maps.Keys(c.Profiles)) {
		if !slices.Contains(profileNames(), name) {
			p.Problem = fmt.Sprintf("%s: no profile %q, so these settings do nothing (%s)", c.Origin("profiles."+name), name, ui.Suggest(name, profileNames()))
		}
	}
	if !slices.Contains(profileNames(), p.Name) {
		p.Name, p.Problem = dev, fmt.Sprintf("%s: no profile %q, so dev is used (%s)", c.Origin("profile"), c.Profile, ui.Suggest(p.Name, profileNames()))
	}
	if p.Name == creative {
		p.Gears, p.Guard.Instruction = "off", proseInstruction
		p.Guard.DeepWords = []string{"manuscript*", "novel", "novella", "screenplay*", "whole book", "whole draft", "every chapter", "all chapters", "continuity", "worldbuilding", "story arc*", "thesis"}
	}
	c.Override(p.Name, &p.Rules)
	return p
}

// Describe says exactly what the profile adds to a session.
func (p Profile) Describe() string {
	if p.Guard.Instruction == "" {
		return fmt.Sprintf("The profile is %s. It adds nothing to a session.", p.Name)
	}
	return fmt.Sprintf("The profile is %s. It adds this to a session, once:\n%s", p.Name, p.Guard.Instruction)
}

// RunProfile is the profile command: with no word it swaps the two, with a name
// it picks one, and with "show" it describes the one in use. It returns the
// profile that then holds in dir, and what to say.
func RunProfile(c *config.Config, dir, word string) (Profile, string, error) {
	p := ProfileOf(c)
	name := strings.ToLower(strings.TrimSpace(word))
	switch name {
	case "show":
		return p, p.Describe(), nil
	case "":
		name = map[string]string{dev: creative, creative: dev}[p.Name]
	case dev, creative:
	default:
		return p, "", ui.Errorf("no profile %q", ui.Clip(word, 40)).Hint("%s", ui.Suggest(name, append(profileNames(), "show"))).Exit(ui.ExitUsage)
	}
	if project := config.ProjectFile(dir); strings.HasPrefix(c.Origin("profile"), project+":") && name != p.Name {
		return p, "", ui.Errorf("%s sets the profile here, so nothing was changed", c.Origin("profile")).Hint("change it there, then run: claudecut config allow")
	}
	if err := config.Set("profile", name); err != nil {
		return p, "", err
	}
	c.Profile = name
	return ProfileOf(c), fmt.Sprintf("The profile is %s from the next prompt on.", name), nil
}

// Instruct gives the model the profile's instruction, unless it has it already.
func (g *Guard) Instruct() {
	s, text := g.Session, g.Guard.Instruction
	if s.Instruction == text {
		return
	}
	if s.Instruction != "" {
		g.add(Verdict{Context: withdrawal})
	}
	s.Instruction = text
	g.add(Verdict{Context: text})
}

// CheckProfile tells the user, once, of an unknown profile in the config.
func (g *Guard) CheckProfile() {
	if g.Session.Problem != g.Problem {
		g.Session.Problem = g.Problem
		g.add(Verdict{Tell: g.Problem})
	}
}

// Pending says what the next prompt adds besides the profile's own text, or "".
func (p Profile) Pending(s Session) string {
	if s.Instruction != "" && s.Instruction != p.Guard.Instruction {
		return "\nThis session had another instruction, so the next prompt withdraws it:\n" + withdrawal
	}
	return ""
}
