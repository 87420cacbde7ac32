package lsp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"

	"ax/internal/app"
)

// FuzzServe gives the text both as a document and as raw input. Whatever comes back must be whole frames of JSON.
func FuzzServe(f *testing.F) {
	f.Add("states:\n  한😀:\n    tool: file_read\n    with: {path: \"${{ states. }}\"}\r\n", 3, 30)
	f.Add("Content-Length: 28\r\nX: y\r\n\r\n{\"id\":1,\"method\":\"shutdown\"}Content-Length: 2\n\n[]", -1, -1)
	f.Setenv("AX_HOME", f.TempDir())
	a, err := app.New()
	if err != nil {
		f.Fatal(err)
	}
	e := editor{dir: f.TempDir()}
	f.Fuzz(func(t *testing.T, text string, line, character int) {
		var in, out bytes.Buffer
		at := object{"line": line, "character": character}
		params := object{"textDocument": object{"uri": e.uri(), "text": text}, "position": at, "range": object{"start": at, "end": at}}
		_ = writeFrame(&in, object{"method": "textDocument/didOpen", "params": params})
		questions := []string{"completion", "hover", "codeAction", "definition", "documentSymbol"}
		for id, method := range questions {
			_ = writeFrame(&in, object{"id": id, "method": "textDocument/" + method, "params": params})
		}
		_ = Serve(t.Context(), a, e.dir, "test", io.MultiReader(&in, strings.NewReader(text)), &out)
		frames := 0
		for replies := bufio.NewReader(&out); ; frames++ {
			frame, err := readFrame(replies)
			if errors.Is(err, io.EOF) && frames >= len(questions) {
				return
			} else if err != nil || !json.Valid(frame) {
				t.Fatalf("after %d frames came %q: %v", frames, frame, err)
			}
		}
	})
}
