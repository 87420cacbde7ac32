package main

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"ax/dsl"
	"ax/dsl/value"
)

// judge looks at what a playbook left behind.
type judge func(office) error

// runsAt compares the times of a playbook's schedule with those of a cron line, or with none.
func runsAt(playbook []byte, cron string) error {
	var book struct{ Triggers []struct{ Schedule string } }
	if err := yaml.Unmarshal(playbook, &book); err != nil || cron == "" && len(book.Triggers) == 0 {
		return err
	}
	wrong := fmt.Errorf("it runs at %v, and not at %q", book.Triggers, cron)
	if len(book.Triggers) != 1 {
		return wrong
	}
	got, gotErr := dsl.ParseSchedule(book.Triggers[0].Schedule)
	want, wantErr := dsl.ParseSchedule(cron)
	if gotErr != nil || wantErr != nil {
		return wrong
	}
	for at, n := time.Now(), 0; n < 20; at, n = want.Next(at), n+1 {
		if !got.Next(at).Equal(want.Next(at)) {
			return wrong
		}
	}
	return nil
}

// rowsAre wants just these rows, each given as some of its cells.
func rowsAre(file string, inOrder bool, want ...string) judge {
	return func(o office) error {
		var read struct{ Rows []map[string]any }
		if err := o.call(&read, "tool", "table_read", "path="+file, "totals=drop"); err != nil {
			return err
		}
		for i, cells := range want {
			at := slices.IndexFunc(read.Rows, func(row map[string]any) bool { return hasCells(row, strings.Fields(cells)) })
			if at < 0 || inOrder && at != i || len(read.Rows) != len(want) {
				return fmt.Errorf("%s has %v", file, read.Rows)
			}
		}
		return nil
	}
}

func hasCells(row map[string]any, cells []string) bool {
	for _, v := range row {
		text, _ := value.Text(v)
		cells = slices.DeleteFunc(cells, func(cell string) bool { return cell == text })
	}
	return len(cells) == 0
}

// says wants a document to match each pattern, or with a leading ! not to.
func says(file string, patterns ...string) judge {
	return func(o office) error {
		var read struct{ Text string }
		if err := o.call(&read, "tool", "document_read", "path="+file); err != nil {
			return err
		}
		return matches(file, read.Text, patterns)
	}
}

func packs(file string, patterns ...string) judge {
	return func(o office) error {
		var listed struct{ Paths []string }
		if err := o.call(&listed, "tool", "archive_extract", "path="+file, "list=true"); err != nil {
			return err
		}
		return matches(file, strings.Join(listed.Paths, "\n"), patterns)
	}
}

func matches(file, text string, patterns []string) error {
	for _, pattern := range patterns {
		if source, isBanned := strings.CutPrefix(pattern, "!"); regexp.MustCompile("(?i)"+source).MatchString(text) == isBanned {
			return fmt.Errorf("%s fails %s: %q", file, pattern, text)
		}
	}
	return nil
}

// leaves wants each file to exist, or with a leading ! not to.
func leaves(files ...string) judge {
	return func(o office) error {
		for _, file := range files {
			name, isBanned := strings.CutPrefix(file, "!")
			if _, err := os.Stat(o.path(name)); errors.Is(err, os.ErrNotExist) != isBanned {
				return fmt.Errorf("the folder fails %s", file)
			}
		}
		return nil
	}
}
