package git

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ax/engine/failure"
	"ax/tools"
)

// Calls reports whether the request reaches a remote.
func (q Request) Calls() bool { return q.Action == "fetch" || q.Action == "pull" || q.Action == "push" }

// remote is where the current branch is fetched from, or pushed to.
type remote struct {
	name, branch string
	upstream     string // the branch's name there, if it follows one
	urls         []string
}

func (m remote) String() string {
	shown := slices.Clone(m.urls)
	for i := range shown {
		if parsed, err := url.Parse(shown[i]); err == nil && parsed.User != nil {
			parsed.User = nil // it may be a token
			shown[i] = parsed.String()
		}
	}
	return m.name + " is " + strings.Join(shown, ", ")
}

func (r *Repo) remoteFor(ctx context.Context, q Request) (m remote, err error) {
	if m.branch, err = r.read(ctx, "branch", "--show-current"); err != nil {
		return m, err
	} else if m.branch == "" && q.Action != "fetch" {
		return m, failure.New(failure.Input, "%s needs a branch, and HEAD is on none", q.Action)
	}
	followed, _ := r.read(ctx, "config", "--get", "branch."+m.branch+".remote")
	if m.name = cmp.Or(q.Ref, followed, "origin"); m.name == followed {
		merged, _ := r.read(ctx, "config", "--get", "branch."+m.branch+".merge")
		m.upstream = strings.TrimPrefix(merged, "refs/heads/")
	}
	if err := cmp.Or(checkRef(m.name), checkRef(m.branch)); err != nil {
		return m, err
	}
	args := []string{"remote", "get-url", m.name}
	if q.Action == "push" {
		args = append(args, "--push", "--all")
	}
	listed, err := r.read(ctx, args...)
	if m.urls = lines(listed); err != nil {
		return m, fmt.Errorf("%w (for %s, ref is the name of a remote, such as origin)", err, q.Action)
	}
	return m, nil
}

func (r *Repo) planRemote(ctx context.Context, q Request) ([]step, error) {
	m, err := r.remoteFor(ctx, q)
	if err != nil {
		return nil, err
	}
	call := step{reach: calling, args: []string{"fetch", "--no-recurse-submodules", m.name}}
	if q.Action == "push" {
		ref := "refs/heads/" + m.branch
		if call.args = []string{"push", "--recurse-submodules=no", m.name, ref + ":" + ref}; m.upstream == "" {
			call.args = slices.Insert(call.args, 1, "--set-upstream")
		}
	}
	for _, address := range m.urls {
		if err := r.admit(ctx, &call, address); err != nil {
			return nil, err
		}
	}
	if r.call.Confine != nil {
		if err := r.refuseOwnCode(ctx, q.Action); err != nil {
			return nil, err
		}
	}
	if q.Action == "pull" {
		return []step{call, r.merge("refs/remotes/"+m.name+"/"+cmp.Or(m.upstream, m.branch), "--ff-only")}, nil
	}
	return []step{call}, nil
}

// admit holds a remote's address to the operating mode, and then keeps git from going anywhere else.
func (r *Repo) admit(ctx context.Context, call *step, address string) error {
	host, port, folder := locate(address)
	switch {
	case folder != "":
		if c := r.call.Confine; c != nil && (isUnder(r.top, tools.Resolve(r.top, folder)) || isUnder(c.Workspace, tools.Resolve(r.top, folder))) {
			return failure.New(failure.Denied, "the remote %s is in the workspace, so its hooks may be a model's code: the user can run git %s", folder, call.args[0])
		}
		return nil
	case host == "" || port == "" || strings.HasPrefix(host, "-"):
		return failure.New(failure.Input, "the remote's address is not http, https, ssh, git or a folder")
	case !r.Internal:
		return nil
	}
	conn, err := r.call.Network.DialContext(ctx, "tcp", net.JoinHostPort(host, port))
	if err != nil {
		return err
	}
	defer conn.Close()
	if reached, ok := conn.RemoteAddr().(*net.TCPAddr); ok && strings.HasPrefix(address, "http") {
		parsed, _ := url.Parse(address)
		parsed.User, parsed.RawQuery = nil, ""
		pinned := strings.TrimSuffix(net.JoinHostPort(reached.IP.String(), ""), ":")
		call.settings = append(call.settings, "http.followRedirects=false", "http."+parsed.String()+".followRedirects=false")
		if net.ParseIP(host) == nil {
			call.settings = append(call.settings, "http.curloptResolve="+host+":"+port+":"+pinned)
		}
	}
	return nil
}

// locate reads a remote's address as git does: it names a host or a folder.
func locate(address string) (host, port, folder string) {
	if scheme, rest, found := strings.Cut(address, "://"); found && scheme == "file" {
		if address = rest; !strings.HasPrefix(rest, "/") && filepath.VolumeName(rest) == "" {
			address = "//" + rest
		}
		address, _ = url.PathUnescape(address)
	} else if found {
		parsed, err := url.Parse(address)
		if usual := map[string]string{"http": "80", "https": "443", "ssh": "22", "git": "9418"}[scheme]; err == nil && usual != "" {
			return parsed.Hostname(), cmp.Or(parsed.Port(), usual), ""
		}
		return "", "", ""
	} else if before, after, found := strings.Cut(address, ":"); found && !strings.Contains(before, "/") && filepath.VolumeName(address) == "" {
		if strings.HasPrefix(after, ":") {
			return "", "", "" // a helper program
		}
		return before[strings.LastIndexByte(before, '@')+1:], "22", ""
	}
	if share, isRemote := strings.CutPrefix(filepath.ToSlash(filepath.VolumeName(address)), "//"); isRemote {
		host, _, _ = strings.Cut(share, "/")
		return host, "445", ""
	}
	return "", "", address
}

// refuseOwnCode stops a model's call where the repository has a say in what runs. The call needs the network
// and the user's credentials, and so runs outside the sandbox.
func (r *Repo) refuseOwnCode(ctx context.Context, action string) error {
	settings, err := r.loadSettings(ctx)
	if err != nil {
		return err
	}
	for _, s := range settings {
		name := s.key[strings.LastIndexByte(s.key, '.')+1:]
		if s.local && slices.Contains([]string{"sshcommand", "askpass", "gitproxy", "alternaterefscommand", "helper", "uploadpack", "receivepack", "vcs", "gpgsign", "cookiefile"}, name) &&
			!strings.HasPrefix(s.key, "commit.") && !strings.HasPrefix(s.key, "tag.") {
			return failure.New(failure.Denied, "the repository sets %s, which a model's %s does not run: the user can run git %[2]s", s.key, action)
		}
	}
	if action != "push" {
		return nil
	}
	// A working step leaves the hooks' folder as it is set.
	hook, err := r.start(ctx, step{reach: working, args: []string{"rev-parse", "--git-path", "hooks/pre-push"}})
	if _, missing := os.Stat(r.call.Abs(hook)); err == nil && missing == nil {
		return failure.New(failure.Denied, "the repository has a pre-push hook, which a model's push neither runs nor skips: the user can run git push")
	}
	return err
}

func isUnder(folder, path string) bool {
	rel, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(rel)
}
