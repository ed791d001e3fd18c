package index

import (
	"path"
	"slices"
	"strings"
)

// isSecret judges a file's name, given in lower case.
func isSecret(base string) bool {
	stem, ext := strings.TrimSuffix(base, path.Ext(base)), path.Ext(base)
	if plain, isBackup := strings.CutSuffix(base, "~"); isBackup {
		return isSecret(plain)
	}
	switch ext {
	case ".example", ".sample", ".template", ".dist":
		return false
	case ".bak", ".backup", ".old", ".orig", ".save", ".local", ".enc", ".tmp":
		return isSecret(stem)
	case ".env", ".envrc", ".pem", ".key", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore", ".kdbx", ".gpg", ".ovpn", ".tfvars", ".tfstate", ".secret", ".secrets",
		".token", ".npmrc", ".pypirc", ".netrc", ".pgpass", ".htpasswd", ".git-credentials", ".dockercfg", ".kubeconfig", ".vault-token", ".s3cfg", ".boto":
		return true
	case "", ".json", ".yaml", ".yml", ".toml", ".ini", ".conf", ".cfg", ".txt", ".xml", ".csv", ".properties", ".pub":
		for _, word := range []string{"secret", "credentials", "kubeconfig", "service-account", "service_account", "firebase-adminsdk", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", ".tfvars"} {
			if strings.Contains(stem, word) {
				return true
			}
		}
	}
	return len(base) > 4 && slices.Contains([]string{".env.", ".env-", ".env_"}, base[:5]) || strings.Contains(base, ".tfstate.") ||
		slices.Contains([]string{".dev.vars", ".my.cnf", "_netrc", "auth.json", "token.json", "token.txt", "password.txt", "passwords.txt", "passwords.csv", "secrets.sh", "wp-config.php"}, base)
}

func inSecretFolder(dirs []string, base string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool {
		return slices.Contains([]string{".ssh", ".aws", ".gcloud", ".gnupg", ".kube", ".secrets"}, dir) || dir == ".docker" && base == "config.json"
	})
}
