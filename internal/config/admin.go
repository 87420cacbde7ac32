package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"ax/dsl"
)

// Admin is what an administrator has laid down for every user of this computer.
type Admin struct {
	Mode        string     `json:"mode,omitempty" enum:"internal,external"`
	Permissions adminRules `json:"permissions,omitempty"`
	AllowHosts  []string   `json:"allow_hosts,omitempty"` // unless nil, it takes the place of the user's

	Files []string `json:"-"` // where it came from
}

type adminRules struct {
	Mode string   `json:"mode,omitempty" enum:"default,accept-edits,plan,bypass,deny"`
	Ask  []string `json:"ask,omitempty"`
	Deny []string `json:"deny,omitempty"`
}

func (a Admin) hosts() []string { return a.AllowHosts }

// Rules are the administrator's permissions. Their mode is the loosest that anyone may use.
func (a Admin) Rules() dsl.Permissions {
	return dsl.Permissions{Mode: a.Permissions.Mode, Ask: a.Permissions.Ask, Deny: a.Permissions.Deny}
}

// LoadAdmin reads the machine-wide file, and a further one if AX_EXTRA_POLICY names it.
func LoadAdmin() (Admin, error) {
	path, err := adminPath()
	if err != nil {
		return Admin{}, fmt.Errorf("cannot tell where the administrator's policy is: %w", err)
	}
	return loadAdmin(path, os.Getenv(extraPolicy))
}

const extraPolicy = "AX_EXTRA_POLICY"

// AdminPaths lists the files that [LoadAdmin] reads if they are there.
func AdminPaths() []string {
	path, _ := adminPath() // LoadAdmin reports it
	return slices.DeleteFunc([]string{path, os.Getenv(extraPolicy)}, func(path string) bool { return path == "" })
}

func loadAdmin(machineWide, extra string) (Admin, error) {
	var paths []string
	// Lstat, since a link that leads nowhere is a policy that cannot be read.
	if _, err := os.Lstat(machineWide); !errors.Is(err, fs.ErrNotExist) {
		paths = append(paths, machineWide)
	}
	if extra != "" {
		paths = append(paths, extra)
	}
	var all Admin
	for _, path := range paths {
		data, err := os.ReadFile(path)
		var one Admin
		if err == nil {
			one, err = decode[Admin](path, data)
		}
		if err != nil {
			return Admin{}, fmt.Errorf("nothing can run until the administrator's policy is mended: %w", err)
		}
		all = all.tightenedBy(one)
		all.Files = append(all.Files, path)
	}
	return all, nil
}

func (a Admin) tightenedBy(later Admin) Admin {
	if a.Mode != "internal" {
		a.Mode = cmp.Or(later.Mode, a.Mode)
	}
	if a.AllowHosts == nil {
		a.AllowHosts = later.AllowHosts
	}
	if dsl.IsLooser(a.Permissions.Mode, later.Permissions.Mode) {
		a.Permissions.Mode = later.Permissions.Mode
	}
	a.Permissions.Ask = slices.Concat(a.Permissions.Ask, later.Permissions.Ask)
	a.Permissions.Deny = slices.Concat(a.Permissions.Deny, later.Permissions.Deny)
	return a
}
