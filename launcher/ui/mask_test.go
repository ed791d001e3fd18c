package ui

import (
	"fmt"
	"strings"
	"testing"
)

func TestMask(t *testing.T) {
	const s = "Zq8xW3mK9pL2vN7cR4tY6hB1"
	for _, form := range []string{
		"key sk-ant-api03-%s.", "ghp_%s", "(github_pat_11%s)", "xoxb-1-%s", "AIza%s", "eyJhbGciOiJI.eyJzdWIiOiIx.%s",
		"psql postgres://me:%s@db/x", "redis://:%s@db", `curl -H "Authorization: Bearer %s" x`, "curl -s -u me:%s x", "mysql -u root -p%s",
		"AWS_SECRET_ACCESS_KEY=%s aws", "export DB_PASS='a %s'", "x?access_token=%s&y=1", `{"apiKey": "%s"}`, "--password %s", "--api-key=%s",
		"password: %s", "**Password:** %s", "the password is `%s`", "PGPASSWORD=%s psql", "SECRET_KEY_BASE = %s",
		"-----BEGIN RSA PRIVATE KEY-----\n%s\n-----END RSA PRIVATE KEY-----", "-----BEGIN PRIVATE KEY-----\n%s",
	} {
		if got := Mask(fmt.Sprintf(form, s)); strings.Contains(got, s[:8]) || !strings.Contains(got, masked) {
			t.Errorf("%q gave %q", form, got)
		}
	}
	const weak, hex = "hunter22", "9f86d081884c7d659a2feaa0c55ad015"
	for _, text := range []string{
		"docker login -u me -p hunter22 ghcr.io", "redis-cli -h db -a hunter22", "sqlcmd -U sa -P hunter22", "echo hunter22 | docker login --password-stdin",
		"curl -H 'Cookie: a=1; sid=hunter22' x", "ALTER USER me PASSWORD 'hunter22'", "'password' => 'hunter22'", `env["DB_PASSWORD"] = "hunter22"`,
		"log in with password hunter22", "set the password to hunter22", "aws configure set aws_secret_access_key " + hex,
		"git clone https://" + hex + "@host/x", "https://host/blob?sv=1&sig=" + hex, "try it with " + s,
	} {
		if got := Mask(text); strings.Contains(got, weak) || strings.Contains(got, hex) || strings.Contains(got, s) {
			t.Errorf("%q gave %q", text, got)
		}
	}
	if got := Mask("id AKIA" + "IOSFODNN7EXAMPLE."); got != "id [masked]." {
		t.Error(got)
	}
	for _, text := range []string{
		"the token: refresh it first", "max_tokens=4096", "TOKEN=$GITHUB_TOKEN make", "commit 3d082bc39c3c8a3d082bc39c3c8a3d082bc39c3c",
		"see task-runner-configuration.md", "http://localhost:8080/a@b", "the token is expired", "git@host:me/repo", "mkdir -p x", "fix auth/token.go:42",
		"if token == nil", "token := next()", "the token is in auth/token.go", "sort_key=name", "token_count=12",
		"TestOAuth2PKCEFlowWithS256Challenge", "src/v2/Http2ClientV3/Base64Url.java", "550e8400-e29b-41d4-a716-446655440000", "the token endpoint", "add token support for utf8",
		"mysql x && mkdir -p y", "add the token to auth/middleware/session.go", "the token refresh_interval_in_seconds",
	} {
		if got := Mask(text); got != text {
			t.Errorf("%q gave %q", text, got)
		}
	}
}

func TestHoldsKey(t *testing.T) {
	for text, want := range map[string]bool{
		"KEY=sk-ant-" + "api03-Zq8xW3mK9pL2vN7cR4tY6hB1":                      true,
		"curl https://hooks.slack.com/services/" + "T0A/B0B/Zq8xW3mK9pL2vN7c": true,
		"KEY=sk-ant-api03-xxxxxxxxxxxxxxxxxxxxxxxx":                           false,
		"KEY=sk-your-own-key-goes-right-here":                                 false,
		"https://hooks.slack.com/services/T00/B00/":                           false,
		`token = os.environ["TOKEN_1"]`:                                       false,
	} {
		if HoldsKey(text) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}
