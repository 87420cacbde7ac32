package app

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ax/dsl/value"
	"ax/internal/config"
	"ax/internal/journal"
	"ax/internal/model"
)

func TestAnAnswerWaitsInTheInboxWithoutItsSecret(t *testing.T) {
	const key = "giraffe-0123456789"
	t.Setenv("GPU_KEY", key)
	n, _ := openForPermits(t)
	n.config = config.Config{Providers: map[string]model.Provider{"gpu": {APIKey: "${GPU_KEY}"}}}
	n.app.Config = func() (config.Config, error) { return n.config, nil }
	n.useSecrets()
	n.header.Format = journal.Format
	if err := cmp.Or(n.create(), n.writer.Flush()); err != nil {
		t.Fatal(err)
	}
	defer n.writer.Close()

	ctx, stop := context.WithCancel(t.Context())
	go func() {
		defer stop()
		_, _ = n.app.send(ctx, n.header.ID, message{Reply: &reply{Answer: value.MapOf("answer", key)}})
	}()
	var waiting []string
	for ; len(waiting) == 0 && ctx.Err() == nil; time.Sleep(time.Millisecond) {
		waiting, _ = filepath.Glob(filepath.Join(n.app.inbox(n.header.ID), "*.json"))
	}
	data, err := os.ReadFile(strings.Join(waiting, ""))
	if err != nil || strings.Contains(string(data), key) {
		t.Fatalf("the inbox holds %s (%v)", data, err)
	}
	var m message
	decoded, _ := value.Decode(data)
	revealed, _ := n.secrets.Reveal(decoded)
	if err := value.Into(revealed, &m); err != nil || m.Reply.Answer.Get("answer") != key {
		t.Errorf("the run would get %v (%v)", revealed, err)
	}
}
