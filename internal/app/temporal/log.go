package temporal

import (
	"context"
	"log/slog"
	"strings"
	"sync"
	"time"
)

const repeatAfter = time.Minute

// troubles passes on the SDK's errors and lost connections, and leaves out what is routine here, such as a
// heartbeat from an activity whose history has been continued.
type troubles struct {
	say  func(string)
	said *sync.Map // message → when
}

// Troubles is a worker's log.
func Troubles(say func(string)) slog.Handler { return troubles{say, new(sync.Map)} }

func (troubles) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelWarn }
func (t troubles) WithAttrs([]slog.Attr) slog.Handler             { return t }
func (t troubles) WithGroup(string) slog.Handler                  { return t }

func (t troubles) Handle(_ context.Context, record slog.Record) error {
	text := record.Message
	if record.Level < slog.LevelError && !strings.HasPrefix(text, "Failed to poll") {
		return nil
	}
	record.Attrs(func(attr slog.Attr) bool {
		if attr.Key == "Error" {
			text += " " + attr.Value.String()
		}
		return true
	})
	if last, found := t.said.Load(text); !found || record.Time.Sub(last.(time.Time)) > repeatAfter {
		t.said.Store(text, record.Time)
		t.say(text)
	}
	return nil
}
