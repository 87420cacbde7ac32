package main

import (
	"bytes"
	"debug/buildinfo"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var licenceName = regexp.MustCompile(`(?i)^((un)?licen[cs]e|copying|notice|patents)`)

// unlicensed is the one module known to state no terms. Any other stops the release.
const unlicensed = "github.com/nexus-rpc/nexus-proto-annotations"

// licencesOf gathers the licences of Go and of every module that the programs link.
func licencesOf(builds []*buildinfo.BuildInfo) (file, error) {
	modules := map[string]bool{}
	for _, build := range builds {
		for _, module := range build.Deps {
			modules[module.Path] = true
		}
	}
	format := "{{.Path}} {{.Version}}\t{{.Dir}}"
	listed, err := output(exec.Command("go", append([]string{"list", "-m", "-f", format}, slices.Sorted(maps.Keys(modules))...)...))
	if err != nil {
		return file{}, err
	}
	root, err := output(exec.Command("go", "env", "GOROOT"))
	if err != nil {
		return file{}, err
	}
	var text bytes.Buffer
	for line := range strings.Lines(builds[0].GoVersion + "\t" + root + listed) {
		name, folder, _ := strings.Cut(strings.TrimSpace(line), "\t")
		entries, err := os.ReadDir(folder)
		if err != nil {
			return file{}, err
		}
		entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return e.IsDir() || !licenceName.MatchString(e.Name()) })
		if strings.HasPrefix(name, unlicensed+" ") && len(entries) == 0 {
			fmt.Fprintln(os.Stderr, "release: before publishing ax-temporal, find out the terms of", name)
			fmt.Fprintf(&text, "==== %s\n\nThis module, which Temporal's API links into ax-temporal, comes with no licence file.\n\n", name)
		} else if len(entries) == 0 {
			return file{}, fmt.Errorf("%s has no licence file, so it cannot be shipped", name)
		}
		for _, entry := range entries {
			content, err := os.ReadFile(filepath.Join(folder, entry.Name()))
			if err != nil {
				return file{}, err
			}
			fmt.Fprintf(&text, "==== %s: %s\n\n%s\n\n", name, entry.Name(), bytes.TrimSpace(content))
		}
	}
	return file{"THIRD-PARTY-LICENCES.txt", 0o644, text.Bytes()}, nil
}
