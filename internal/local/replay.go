package local

import (
	"context"

	"ax/internal/secret"
)

// Replay makes a host that answers from the record alone, writes nothing, and parks where the record ends.
func Replay(history *History, secrets *secret.Redactor) *Host {
	h := New(nil, history, Options{Secrets: secrets, Abort: context.Background()})
	h.rehearsed.requests = map[string]string{}
	return h
}
