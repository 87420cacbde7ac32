package sandbox

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ax/internal/lazy"
)

// Marker is set in the environment of a model's commands.
const Marker = "AX_CONFINED"

var (
	// Git's numbered settings often carry a token, and work only all together.
	credentialName = lazy.Regexp(`SECRET|TOKEN|PASSW|PASSPHRASE|CREDENTIAL|COOKIE|CONNECTION_?STRING|(KEYS?|PASS|AUTH)(_|\d|$)|` +
		`(^|_)(PAT|PW|DSN|JWT|WEBHOOK|HEADERS|AUTHORIZATION)(_|$)|_PWD$|^(BW|OP)_SESSION|^GIT_CONFIG_(COUNT|VALUE_|PARAMETERS)`)
	credentialValue = lazy.Regexp(`://[^/@\s]*:[^/@\s]+@|PRIVATE KEY-|[Pp]assword=|^(sk-|gh[opsu]_|github_pat_|glpat-|xox[abp]-|hf_|AIza|Bearer )\S{16}`)
)

// Environment returns the NAME=value pairs without credentials, and with the box's temporary folder.
func (b *Box) Environment(pairs []string) []string {
	pairs = slices.DeleteFunc(slices.Clone(pairs), func(pair string) bool {
		name, text, _ := strings.Cut(pair, "=")
		return credentialName().MatchString(strings.ToUpper(name)) || credentialValue().MatchString(text)
	})
	if !exists(goCache()) { // Go stops if it cannot make it
		pairs = append(pairs, "GOCACHE="+filepath.Join(b.Temp, "go-build"))
	}
	return append(pairs, "TMPDIR="+b.Temp, "TMP="+b.Temp, "TEMP="+b.Temp, Marker+"=1")
}

func goCache() string {
	cache, _ := os.UserCacheDir()
	return cmp.Or(os.Getenv("GOCACHE"), filepath.Join(cache, "go-build"))
}

// buildCaches leaves out the folders beside them that hold settings or programs, such as ~/.cargo/bin.
func buildCaches() []string {
	home, _ := os.UserHomeDir()
	cache, _ := os.UserCacheDir()
	cargo := cmp.Or(os.Getenv("CARGO_HOME"), filepath.Join(home, ".cargo"))
	gopath := append(filepath.SplitList(os.Getenv("GOPATH")), filepath.Join(home, "go"))[0]
	return []string{
		goCache(), cmp.Or(os.Getenv("GOMODCACHE"), filepath.Join(gopath, "pkg", "mod")),
		filepath.Join(cargo, "registry"), filepath.Join(cargo, "git"),
		filepath.Join(cache, "pip"), filepath.Join(cache, "uv"), filepath.Join(cache, "ccache"),
		filepath.Join(home, ".npm"), filepath.Join(home, ".m2", "repository"),
		filepath.Join(home, ".gradle", "caches"), filepath.Join(home, ".nuget", "packages"),
	}
}
