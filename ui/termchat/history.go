package termchat

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"ax/internal/app"
	"ax/internal/atomicfile"
)

const (
	mostRemembered    = 1000
	longestRemembered = 16 << 10
)

// history is what was typed, oldest first. Its file has one JSON string a line, with secrets masked.
type history struct {
	app   *app.App
	lines []string
	at    int    // the line shown, or len(lines) for the draft
	draft string // what was being typed
}

func (h *history) path() string { return filepath.Join(h.app.Home, "chats", "typed.jsonl") }

func loadHistory(a *app.App) *history {
	h := &history{app: a}
	data, _ := os.ReadFile(h.path()) // there is none at first
	stored := slices.Collect(bytes.Lines(data))
	for _, line := range last(stored, mostRemembered) {
		var text string
		if json.Unmarshal(line, &text) == nil {
			h.lines = append(h.lines, text)
		}
	}
	if len(stored) > 2*mostRemembered {
		_ = atomicfile.Write(h.path(), func(out io.Writer) error { // if it fails, the file only stays long
			_, err := out.Write(bytes.Join(last(stored, mostRemembered), nil))
			return err
		})
	}
	h.at = len(h.lines)
	return h
}

func (h *history) add(line string) error {
	defer func() { h.at = len(h.lines) }()
	if line == "" || len(line) > longestRemembered || slices.Contains(last(h.lines, 1), line) {
		return nil
	}
	h.lines = append(h.lines, line)
	if line[0] == ' ' { // as in a shell
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(h.path()), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(h.path(), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(h.app.Masked(line)), file.Close())
}

// step puts an older or a newer line in the editor.
func (h *history) step(by int, e *editor) {
	if h.at == len(h.lines) {
		h.draft = e.text
	}
	if to := h.at + by; to == len(h.lines) {
		h.at = to
		e.set(h.draft)
	} else if to >= 0 && to < len(h.lines) {
		h.at = to
		e.set(h.lines[to])
	}
}
