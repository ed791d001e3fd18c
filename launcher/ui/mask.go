package ui

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

const masked = "[masked]"

// A rule's last group is the secret. Its cues, in lower case, spare a hook from
// compiling a rule that cannot match.
type rule struct {
	cues    string
	pattern func() *regexp.Regexp
	// sure is set where the secret's own shape tells it, not the words around it.
	sure bool
}

var rules = sync.OnceValue(func() []rule {
	lazy := func(cues, pattern string) rule {
		return rule{cues, sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) }), false}
	}
	sure := func(cues, pattern string) rule { return rule{cues, lazy(cues, pattern).pattern, true} }
	const value = `("[^"\n]+"|'[^'\n]+'|[^\s"'&;,` + "`" + `]+)`
	const name = `(?:secret|token|passw(?:or)?d|passphrase|[_-]pass|[_-]pwd|credentials?|(?:api|access|private|secret|account|signing|encryption|master)[_-]?key|(?-i:_KEY))`
	const names = "secret token pass pwd credential key"
	return []rule{
		sure("-----begin", `(?s)(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z ]*-----|$))`),
		sure("sk- k_live k_test whsec_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- xox xapp- npm_ pypi- hf_ aiza ya29. sg. dop_v1_",
			`\b((?:sk-|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|xapp-|pypi-|AIza|ya29\.|SG\.|dop_v1_)[\w.-]{15,}\w|(?:npm|hf)_[A-Za-z0-9]{30,})`),
		sure("akia asia", `\b((?:AKIA|ASIA)[A-Z0-9]{16})\b`),
		lazy("eyj", `\b(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)`),
		lazy("://", `(://[^\s:/@]*:)([^\s/]+)@`),
		lazy("://", `(https?://)([\w-]{20,})@`),
		lazy("sig= signature= key=", `(?i)([?&](?:sig|(?:x-\w+-)?signature|key)=)([\w%+/=-]{16,})`),
		sure("hooks.slack.com webhooks", `(hooks\.slack\.com/services/|discord(?:app)?\.com/api/webhooks/)([\w/-]+)`),
		lazy("authorization bearer", `(?i)(authorization["']?\s*[:=]\s*["']?(?:basic|token|bearer) +|bearer +)([\w.~+/=-]{8,})`),
		lazy("curl", `(\bcurl\b[^\n|;]* (?:-u|--user)[ =]?["']?[^\s:]+:)([^\s"']+)`),
		lazy("mysql mariadb sshpass login redis-cli mongo sqlcmd",
			`(\b(?:mysql|mariadb)\w*\b[^\n|;&]* -p|\b(?:sshpass|(?:docker|podman|az|oc|helm registry) login|mongosh|mongo)\b[^\n|;&]*? -p ?|\bredis-cli\b[^\n|;&]* -a |\bsqlcmd\b[^\n|;&]* -P ?)`+value),
		lazy("--password-stdin --with-token", `(\b(?:echo|printf) +(?:-n +)?)`+value+` *\|[^\n|;]*--(?:password-stdin|with-token)`),
		lazy("cookie:", `(?i)(cookie: *)([\w-]+=[^\n"'`+"`"+`]+)`),
		lazy("identified password", `(?i)(\b(?:identified by|password) +)('[^'\n]+')`),
		lazy(names, `(?i)(`+name+`(?-i:_[A-Z\d_]+)?["']?\]?(?:=|[ \t]+=>?[ \t]+)|--[\w-]*`+name+` +)`+value),
		// With only a space between, the value must look like no word, number or path.
		lazy(names, `(?i)(`+name+`[ \t]+(?::= *|to +)?["'`+"`"+`]?)([a-z]*\d[a-z\d+/]{19,}|[a-z_]{3,}[\d!@#$%^+][\w!@#$%^+-]{2,}|[a-z_]{6,}\d+\b)`),
		// After a colon comes prose as often as a value, so the value must not be a plain word.
		lazy(names, `(?i)(`+name+`["'*`+"`"+`]*(?::\**| is)[ \t]*)("[^"\n]+"|'[^'\n]+'|`+"`[^`\n]+`"+`|[^\s,]*[\d!@#$%^+/][^\s,]*|[\w-]{20,})`),
	}
})

// Mask hides the keys, tokens and passwords that it recognises in text.
func Mask(text string) string {
	lower := strings.ToLower(text)
	for _, r := range rules() {
		if r.cued(lower) {
			text = r.apply(text)
		}
	}
	return maskRandom(text)
}

// maskRandom hides a key of no known form: a long run that flits between small
// letters, capitals and digits, as no name, path or hex id does.
func maskRandom(text string) string {
	class := func(r rune) int {
		return slices.IndexFunc([]string{"az", "AZ", "09"}, func(span string) bool { return rune(span[0]) <= r && r <= rune(span[1]) })
	}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return class(r) < 0 && !strings.ContainsRune("+/_-", r) }) {
		var runs [3]int
		last := -1
		for _, r := range word {
			if now := class(r); now >= 0 && now != last {
				runs[now], last = runs[now]+1, now
			}
		}
		if len(word) >= 24 && slices.Min(runs[:]) >= 2 && 2*(runs[0]+runs[1]+runs[2]) >= len(word) {
			text = strings.ReplaceAll(text, word, masked)
		}
	}
	return text
}

// HoldsKey reports whether text has a key that is unmistakably one. Unlike Mask,
// it passes over code that handles a secret, and a manual's placeholders.
func HoldsKey(text string) bool {
	lower := strings.ToLower(text)
	for _, r := range rules() {
		if !r.sure || !r.cued(lower) {
			continue
		}
		for _, match := range r.pattern().FindAllStringSubmatch(text, -1) {
			key := strings.ToLower(match[len(match)-1])
			madeUp := slices.ContainsFunc([]string{"xxxx", "0000", "1234", "...", "your", "example"}, func(s string) bool { return strings.Contains(key, s) })
			if len(key) >= 20 && strings.ContainsAny(key, "0123456789") && key != match[len(match)-1] && !madeUp {
				return true
			}
		}
	}
	return false
}

func (r rule) cued(lower string) bool {
	return slices.ContainsFunc(strings.Fields(r.cues), func(cue string) bool { return strings.Contains(lower, cue) })
}

func (r rule) apply(text string) string {
	var out strings.Builder
	done := 0
	for _, at := range r.pattern().FindAllStringSubmatchIndex(text, -1) {
		from, to := at[len(at)-2], at[len(at)-1]
		// The name of a variable tells the next session where the secret is kept.
		if secret := strings.Trim(text[from:to], "\"'`"); !isVariable(secret) {
			out.WriteString(text[done:from] + masked)
			done = to
		}
	}
	return out.String() + text[done:]
}

func isVariable(s string) bool {
	name, ok := strings.CutPrefix(s, "$")
	return ok && strings.Trim(name, "{}_ABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""
}
