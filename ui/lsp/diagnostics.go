package lsp

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"ax/dsl/source"
	"ax/internal/app"
)

type diagnostic struct {
	Range    extent `json:"range"`
	Severity int    `json:"severity"`
	Source   string `json:"source"`
	Message  string `json:"message"`
}

// publishAll checks every open playbook, as one may call another.
func (s *server) publishAll() error {
	s.stale = false
	for _, d := range s.documents {
		if !d.isPlaybook {
			continue
		}
		editing, err := s.editing(d)
		var faults source.Faults
		if err == nil {
			faults, err = editing.Check(d.path)
		}
		if err != nil {
			faults = source.Faults{{File: d.path, Pos: source.Pos{Line: 1, Column: 1}, Message: err.Error()}}
		}
		if err := s.publish(d, faults); err != nil {
			return err
		}
	}
	return nil
}

func (s *server) publish(d *document, faults source.Faults) error {
	diagnostics := make([]diagnostic, len(faults))
	for i, fault := range faults {
		diagnostics[i] = s.diagnose(d, fault)
	}
	return writeFrame(s.out, object{
		"method": "textDocument/publishDiagnostics",
		"params": object{"uri": d.uri, "version": d.version, "diagnostics": diagnostics},
	})
}

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// diagnose marks the word at a fault. One in another playbook stands where this one names it.
func (s *server) diagnose(d *document, fault source.Fault) diagnostic {
	row, message := fault.Line-1, fault.Message
	if row == 0 && d.mark != "" {
		fault.Column++
	}
	from := encoding("utf-32").bytes(d.line(row), fault.Column-1)
	if fault.File != d.path {
		name := strings.TrimSuffix(filepath.Base(fault.File), filepath.Ext(fault.File))
		row = max(0, slices.IndexFunc(d.lines, func(line string) bool { return strings.Contains(line, "playbook:") && strings.Contains(line, name) }))
		from, message = max(0, strings.LastIndex(d.line(row), name)), fmt.Sprintf("%s:%d:%d: %s", fault.File, fault.Line, fault.Column, message)
	} else if fault.Fix != "" {
		message += "\nWrite: " + strings.TrimSpace(fault.Fix)
	}
	line := d.line(row)
	to := len(line) - len(strings.TrimLeftFunc(line[from:], isWordRune))
	if to == from {
		to = len(line)
	}
	const isError = 1
	return diagnostic{s.extentOn(row, line, from, to), isError, "ax", message}
}

func (s *server) extentOn(row int, line string, from, to int) extent {
	return extent{position{row, s.encoding.units(line[:from])}, position{row, s.encoding.units(line[:to])}}
}

// fixes offers the corrected lines that the checker is certain of.
func (s *server) fixes(d *document, editing app.Editing, p params) any {
	actions := []object{}
	if !d.isPlaybook {
		return actions
	}
	faults, _ := editing.Check(d.path) // the diagnostics tell of an error
	for _, fault := range faults {
		if row := fault.Line - 1; fault.Fix != "" && fault.File == d.path && row >= p.Range.Start.Line && row <= p.Range.End.Line {
			edit := object{"range": s.extentOn(row, d.line(row), 0, len(d.line(row))), "newText": fault.Fix}
			actions = append(actions, object{
				"title": "Write: " + strings.TrimSpace(fault.Fix), "kind": "quickfix", "diagnostics": []diagnostic{s.diagnose(d, fault)},
				"edit": object{"changes": object{d.uri: []object{edit}}},
			})
		}
	}
	return actions
}
