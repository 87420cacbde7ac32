package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

// search is a pattern, with a literal that every match holds.
type search struct{ pattern, literal string }

var (
	literal    = search{"ErrDeadlineExceeded", "ErrDeadlineExceeded"}
	expression = search{`func \(\w+ \*\w+\) ReadFrom\(`, "ReadFrom("}
)

// expect returns Go's source tree, and a check of the number of lines found against a plain search of it.
func (s search) expect(d *desk) (tree string, check func(found int) error) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	d.check(err)
	tree, err = filepath.EvalSymlinks(filepath.Join(strings.TrimSpace(string(root)), "src"))
	d.check(err)
	pattern, want := regexp.MustCompile(s.pattern), 0
	d.check(filepath.WalkDir(tree, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(path)
		if bytes.Contains(data, []byte(s.literal)) && bytes.IndexByte(data, 0) < 0 {
			for line := range bytes.Lines(data) {
				if pattern.Match(line) {
					want++
				}
			}
		}
		return err
	}))
	return tree, func(found int) error {
		if found != want || want == 0 {
			return fmt.Errorf("it found %d lines of %d", found, want)
		}
		return nil
	}
}

func axGrep(s search) workload {
	return func(d *desk) job {
		tree, check := s.expect(d)
		return job{
			command: d.play(fmt.Sprintf("states:\n  search:\n    tool: grep\n    with: {pattern: %q, path: %q}\n", s.pattern, tree)),
			verify: func(stdout, _ string) error {
				var result struct{ Matches []any }
				if err := json.Unmarshal([]byte(stdout), &result); err != nil {
					return err
				}
				return check(len(result.Matches))
			},
		}
	}
}

func ripgrepGrep(s search) workload {
	return func(d *desk) job {
		tree, check := s.expect(d)
		return job{
			command: []string{ripgrep.program, "--no-config", "--line-number", s.pattern, tree},
			verify:  func(stdout, _ string) error { return check(strings.Count(stdout, "\n")) },
		}
	}
}
