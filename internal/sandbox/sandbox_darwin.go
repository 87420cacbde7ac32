package sandbox

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"ax/internal/shell/process"
)

// Mechanism names the OS's sandbox.
const Mechanism = "Seatbelt"

func launcher() (string, error) {
	const path = "/usr/bin/sandbox-exec"
	_, err := os.Stat(path)
	return path, err
}

// The profile denies by default, since launchd, Apple events and the Keychain would all act for a program. A later rule wins.
const (
	baseProfile = `(version 1)
(deny default)
(allow process-exec process-fork file-read* sysctl-read ipc-posix-sem ipc-posix-shm)
(deny sysctl-read (sysctl-name-prefix "kern.procargs"))
(allow signal process-info* (target same-sandbox))
(allow file-write-data file-ioctl (literal "/dev/null") (literal "/dev/zero") (subpath "/dev/fd"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo" "com.apple.system.notification_center" "com.apple.bsd.dirhelper"))
(allow network-bind network-inbound (local ip "localhost:*"))
(allow network-outbound (remote ip "localhost:*"))
`
	onlineProfile = `(allow system-socket)
(allow network-bind network-inbound (local ip "*:*"))
(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))
(allow mach-lookup (global-name "com.apple.trustd.agent" "com.apple.networkd" "com.apple.SystemConfiguration.configd" "com.apple.SystemConfiguration.DNSConfiguration"))
`
)

func (b *Box) start(spec process.Spec) (*process.Tree, error) {
	spec, err := b.wrap(spec)
	if err != nil {
		return nil, err
	}
	return process.Start(spec)
}

func (b *Box) wrap(spec process.Spec) (process.Spec, error) {
	seatbelt, err := launcher()
	var profile strings.Builder
	if profile.WriteString(baseProfile); !b.offline {
		profile.WriteString(onlineProfile)
	}
	args := []string{"sandbox-exec"}
	// As parameters, paths need no quoting.
	rule := func(action, filter string, paths ...string) {
		for _, path := range paths {
			fmt.Fprintf(&profile, "(%s (%s (param \"P%d\")))\n", action, filter, len(args))
			args = append(args, "-D", fmt.Sprintf("P%d=%s", len(args), path))
		}
	}
	rule("allow file-write*", "subpath", b.writable...)
	rule("allow file-write-data", "subpath", b.Pipes)
	rule("deny file-write*", "subpath", b.readOnly...)
	rule("deny file-write-unlink", "literal", slices.Concat(b.pinned, b.writable)...)
	rule("deny file-read* file-write*", "subpath", b.hidden...)
	spec.Args = slices.Concat(args, []string{"-p", profile.String(), "--", spec.Path}, spec.Args[1:])
	spec.Path = seatbelt
	return spec, err
}

// OpenFile opens a resolved path, and fails if a program has put a link in it since.
func OpenFile(path string, flag int, perm fs.FileMode) (*os.File, error) {
	return os.OpenFile(path, flag|unix.O_NOFOLLOW_ANY, perm)
}
