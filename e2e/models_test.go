//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// playExample plays an example from the checkout on a real server, and returns its outputs and its progress.
func playExample(t *testing.T, server, example string, outputs any) string {
	t.Helper()
	ollama, compatible, model := os.Getenv("AX_E2E_OLLAMA_URL"), os.Getenv("AX_E2E_OPENAI_URL"), os.Getenv("AX_E2E_MODEL")
	if model == "" {
		t.Fatal(`start the servers first: exports=$(e2e/models.sh start) && eval "$exports"`)
	}
	home := t.TempDir()
	if server != "ollama" { // Ollama is found with no configuration
		settings := fmt.Sprintf("providers:\n  %s: {kind: vllm, url: %q}\n", server, compatible)
		if err := os.WriteFile(filepath.Join(home, "config.yaml"), []byte(settings), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var progress strings.Builder
	command := exec.Command("go", "run", "./cmd/ax", "play", "examples/"+example, "--json", "--model", server+"/"+model)
	command.Dir, command.Stderr, command.Env = "..", &progress, append(os.Environ(), "AX_HOME="+home, "OLLAMA_HOST="+ollama)
	out, err := command.Output()
	t.Log(progress.String())
	if err == nil {
		err = json.Unmarshal(out, &struct{ Outputs any }{outputs})
	}
	if err != nil {
		t.Fatal(err)
	}
	return progress.String()
}

func TestSchemaOnRealServers(t *testing.T) {
	for _, server := range []string{"ollama", "llamacpp"} {
		t.Run(server, func(t *testing.T) {
			var ticket struct {
				Summary, Kind string
				Urgent        *bool
			}
			playExample(t, server, "triage.yaml", &ticket)
			if ticket.Summary == "" || ticket.Kind == "" || ticket.Urgent == nil {
				t.Errorf("%+v", ticket)
			}
		})
	}
}

func TestAgentCallsAToolOnRealOllama(t *testing.T) {
	var found struct{ Room int }
	progress := playExample(t, "ollama", "find-room.yaml", &found)
	if found.Room != 417 || !strings.Contains(progress, "call  answer  file_read") {
		t.Errorf("the room is %d", found.Room)
	}
}
