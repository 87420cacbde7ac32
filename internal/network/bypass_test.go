package network_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// connecting matches what can open a connection, or look up a name, by itself.
var connecting = regexp.MustCompile(`^(` + strings.Join([]string{
	`net\.(Dial.*|Lookup.*|Resolve.*|DefaultResolver|ListenPacket|ListenUDP|ListenIP)`,
	`net/http\.(DefaultClient|DefaultTransport|Transport|Get|Head|Post|PostForm)`,
	`net/http/httputil\.(ReverseProxy|NewSingleHostReverseProxy)`,
	`(crypto/tls|net/smtp|net/rpc|net/rpc/jsonrpc|net/textproto|log/syslog)\.(Dial.*|SendMail)`,
	`log/syslog\.New.*`,
	`golang.org/x/net/(proxy|http2|websocket)\..*`,
	`(syscall|golang.org/x/sys/(unix|windows))\.(Socket|Connect|ConnectEx|Sendto|WSASocket)`,
}, "|") + `)$`)

// networking are the imports by which a library could connect.
var networking = []string{"net", "net/http", "crypto/tls", "net/smtp"}

// bypasses lists the uses in a file of what connects, and of HTTP clients that are not the dialer's.
func bypasses(t *testing.T, name string, source any) (found []string) {
	file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	imports := map[string]string{}
	for _, spec := range file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value)
		if spec.Name == nil {
			imports[path.Base(imported)] = imported
		} else if imports[spec.Name.Name] = imported; spec.Name.Name == "." {
			found = append(found, "a dot import of "+imported)
		}
	}
	qualified := func(node ast.Node) string {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			if x, ok := selector.X.(*ast.Ident); ok {
				return imports[x.Name] + "." + selector.Sel.Name
			}
		}
		return ""
	}
	ast.Inspect(file, func(node ast.Node) bool {
		if pointer, ok := node.(*ast.StarExpr); ok && qualified(pointer.X) == "net/http.Client" {
			return false // it holds one, and makes none
		}
		if use := qualified(node); use == "net/http.Client" || connecting.MatchString(use) {
			found = append(found, use)
		}
		return true
	})
	return found
}

func TestNoCodeConnectsAroundTheDialer(t *testing.T) {
	inspected := 0
	err := fs.WalkDir(os.DirFS("../.."), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case name == "internal/network", name == ".git", entry.Name() == "testdata":
			return fs.SkipDir
		case strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go"):
			inspected++
			for _, use := range bypasses(t, filepath.Join("../..", name), nil) {
				t.Errorf("%s uses %s: connect through tools.Call.Network or internal/network", name, use)
			}
		}
		return nil
	})
	if err != nil || inspected < 100 {
		t.Fatalf("inspected %d files: %v", inspected, err)
	}
}

func TestTheInspectionFindsABypass(t *testing.T) {
	const head = `package p; import ("net"; web "net/http"; "crypto/tls"; "net/smtp"; "syscall"); var held *web.Client; var _ = `
	for _, use := range []string{"net.Dial", "net.Dialer{}", "net.LookupHost", "web.DefaultClient", "web.Get", "&web.Client{}", "new(web.Client)", "&web.Transport{}", "tls.Dial", "smtp.SendMail", "syscall.Connect"} {
		if found := bypasses(t, "p.go", head+use); len(found) != 1 {
			t.Errorf("%s: found %q", use, found)
		}
	}
}

// reviewed are the libraries that import a networking package, each with why it makes no connection of its own.
var reviewed = map[string]string{
	"github.com/antchfx/xmlquery":                          "connects only in LoadURL, which is not used",
	"github.com/godbus/dbus/v5":                            "reaches the keyring, on the session bus",
	"github.com/modelcontextprotocol/go-sdk/mcp":           "is given the dialer's client",
	"github.com/modelcontextprotocol/go-sdk/auth":          "signs in only through an OAuthHandler, and is given none",
	"github.com/modelcontextprotocol/go-sdk/oauthex":       "as auth",
	"github.com/modelcontextprotocol/go-sdk/internal/util": "as auth",
	"golang.org/x/oauth2":                                  "as auth",
	"golang.org/x/oauth2/internal":                         "as auth",
	"golang.org/x/net/http/httpguts":                       "checks headers",
	"github.com/google/uuid":                               "reads the network interfaces' addresses",
	"github.com/spf13/pflag":                               "parses addresses",
	"golang.org/x/sys/windows":                             "only declares the system's calls",
}

func TestNoUnreviewedLibraryCanConnect(t *testing.T) {
	const format = `{{if not .Standard}}{{.ImportPath}} {{join .Imports " "}}{{end}}`
	for _, system := range []string{"linux", "windows", "darwin"} {
		list := exec.Command("go", "list", "-deps", "-f", format, "ax/cmd/ax")
		list.Env = append(os.Environ(), "GOOS="+system, "CGO_ENABLED=0")
		out, err := list.Output()
		if err != nil || !strings.Contains(string(out), "ax/internal/network ") {
			t.Fatalf("go list for %s: %v", system, err)
		}
		for line := range strings.Lines(string(out)) {
			words := strings.Fields(line)
			if !strings.HasPrefix(words[0], "ax/") && reviewed[words[0]] == "" && slices.ContainsFunc(words[1:], func(i string) bool { return slices.Contains(networking, i) }) {
				t.Errorf("%s can connect on %s: give it the dialer, and list it as reviewed", words[0], system)
			}
		}
	}
}
