package bench

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"claudecut/launcher/config"
	"claudecut/launcher/ui"
)

// Task is work for a live run.
type Task struct {
	Name string `yaml:"name"`
	// Prompt is typed first, and then each of Then.
	Prompt string   `yaml:"prompt"`
	Then   []string `yaml:"then"`
	// Expect is what a right last answer holds, all of it, as whole words in any case.
	Expect []string `yaml:"expect"`

	// files is a repository for the task, in place of the user's folder.
	files map[string]string
}

// right reports whether answer is, or nil if the task cannot tell.
func (t Task) right(answer string) *bool {
	if len(t.Expect) == 0 {
		return nil
	}
	return new(!slices.ContainsFunc(t.Expect, func(want string) bool {
		return !regexp.MustCompile(`(?i)(^|[^\pL\pN])` + regexp.QuoteMeta(strings.ToValidUTF8(want, "")) + `($|[^\pL\pN])`).MatchString(answer)
	}))
}

func builtInTasks() []Task {
	return []Task{
		{Name: "hello", Prompt: "Reply with the word hello, and nothing else.", files: map[string]string{}},
		{Name: "inspect", Prompt: "Describe this repository in one paragraph: what it is for and how it is laid out. Change nothing."},
		{Name: "trace", Prompt: "Find where this project loads its configuration, and list the ways in which that can fail, each with its file and line. Change nothing."},
		lookupTask(), recallTask(),
	}
}

// Tasks looks up built-in tasks by name, and reads files of them.
func Tasks(names []string) ([]Task, error) {
	builtIn, known := builtInTasks(), []string{"all"}
	for _, t := range builtIn {
		known = append(known, t.Name)
	}
	var tasks []Task
	for _, name := range distinct(names) {
		_, missing := os.Stat(name)
		switch i := slices.Index(known, name); {
		case i == 0:
			tasks = append(tasks, builtIn...)
		case i > 0:
			tasks = append(tasks, builtIn[i-1])
		case missing != nil && filepath.Ext(name) == "":
			return nil, ui.Errorf("no task %q", name).Hint("%s, or a YAML file", strings.TrimSuffix(ui.Suggest(name, known), "?")).Exit(ui.ExitUsage)
		default:
			own, err := readTasks(name)
			if err != nil {
				return nil, err
			}
			tasks = append(tasks, own...)
		}
	}
	if len(tasks) == 0 {
		return nil, ui.Errorf("--tasks names no task").Hint("%s", ui.Suggest("", known)).Exit(ui.ExitUsage)
	}
	return tasks, nil
}

// readTasks takes a list of tasks, bare or under the key tasks.
func readTasks(path string) ([]Task, error) {
	data, err := config.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var file struct {
		Tasks []Task `yaml:"tasks"`
	}
	var doc yaml.Node
	if yaml.Unmarshal(data, &doc) == nil && len(doc.Content) == 1 && doc.Content[0].Kind == yaml.SequenceNode {
		err = config.DecodeNode(path, doc.Content[0], &file.Tasks)
	} else {
		err = config.Decode(path, data, &file)
	}
	const form = "write each as: - {name: first, prompt: what to do}"
	if err == nil && len(file.Tasks) == 0 {
		err = ui.Errorf("%s holds no tasks", path).Hint(form)
	}
	for i := range file.Tasks {
		t := &file.Tasks[i]
		if t.Name = cmp.Or(t.Name, fmt.Sprint("task ", i+1)); err == nil && strings.TrimSpace(t.Prompt) == "" {
			err = ui.Errorf("%s: %q has no prompt", path, t.Name).Hint(form)
		}
	}
	return file.Tasks, err
}

// lookupTask has an answer three files deep, among many that look like it.
func lookupTask() Task {
	const services = 40
	random := rand.New(rand.NewPCG(1, 0))
	files, pools, limits := map[string]string{}, random.Perm(services), random.Perm(services)
	var values strings.Builder
	for i := range services {
		files[fmt.Sprintf("services/service_%02d.py", i)] = fmt.Sprintf("from pools import pool_%02d\n\nPORT = %d\n\n\ndef connect():\n    return pool_%02[1]d.take()\n", pools[i], 7000+i*13)
		files[fmt.Sprintf("pools/pool_%02d.py", i)] = fmt.Sprintf("import limits\n\n\ndef take():\n    return open_socket(timeout=limits.LIMIT_%02d)\n", limits[i])
		fmt.Fprintf(&values, "LIMIT_%02d = %d\n", i, 101+i*19)
	}
	files["limits.py"] = values.String()
	const asked = 23
	return Task{
		Name: "lookup", files: files, Expect: []string{fmt.Sprint(101 + limits[pools[asked]]*19)},
		Prompt: fmt.Sprintf("With what timeout does the service on port %d open its sockets? Reply with the number alone.", 7000+asked*13),
	}
}

// recallTask reads a chain of files that is long enough to be pruned, and only
// then asks about an early one.
func recallTask() Task {
	const logs, lines = 24, 150
	random := rand.New(rand.NewPCG(2, 0))
	names := make([]string, logs)
	for i := range names {
		names[i] = fmt.Sprintf("logs/%06x.log", random.IntN(1<<24))
	}
	t := Task{Name: "recall", files: map[string]string{}}
	for i, name := range names {
		var text strings.Builder
		for line := range lines {
			crate, seal := i*lines+line+1000, fmt.Sprintf("%08X", random.Uint32())
			fmt.Fprintf(&text, "Crate %d left dock %d on the morning tide, and was closed with seal %s.\n", crate, random.IntN(9)+1, seal)
			if i == 1 && line == lines/2 {
				t.Then, t.Expect = []string{fmt.Sprintf("Which seal closed crate %d? Reply with the seal alone.", crate)}, []string{seal}
			}
		}
		if i+1 < logs {
			text.WriteString("Next: " + names[i+1] + "\n")
		}
		t.files[name] = text.String()
	}
	t.Prompt = "Read " + names[0] + " whole. Its last line names the next log: read that whole too, and so on to the end, " +
		"one log in each call, with no search, loop or tail. Then say how many logs there were."
	return t
}
