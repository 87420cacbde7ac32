package channel_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"ax/internal/launcher/channel"
)

func TestAskingTheDesktop(t *testing.T) {
	home := t.TempDir()
	if _, err := channel.Ask(t.Context(), home, channel.Pick{}); !errors.Is(err, channel.ErrNoDesktop) {
		t.Fatalf("with no desktop: %v", err)
	}
	serving, quit := context.WithCancel(t.Context())
	asking, leave := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() {
		ended <- channel.Serve(serving, home, channel.Desktop{
			LargeType: func(_ context.Context, text string) error { return errors.New("cannot show " + text) },
			Pick: func(ctx context.Context, pick channel.Pick) (int, error) {
				if end := map[string]func(){"leave": leave, "quit": quit}[pick.Prompt]; end != nil {
					end()
					<-ctx.Done()
				}
				return len(pick.Options) - 1, nil
			},
		})
	}()
	err := channel.ErrNoDesktop
	for tries := 0; errors.Is(err, channel.ErrNoDesktop) && tries < 3000; tries++ {
		time.Sleep(10 * time.Millisecond)
		err = channel.ShowLarge(t.Context(), home, "보고")
	}
	if err == nil || err.Error() != "cannot show 보고" {
		t.Fatalf("large type: %v", err)
	}
	if _, err := channel.Ask(asking, home, channel.Pick{Prompt: "leave"}); !errors.Is(err, context.Canceled) {
		t.Errorf("an asker that leaves: %v", err)
	}
	// This gets its turn only once the list above has closed.
	if at, err := channel.Ask(t.Context(), home, channel.Pick{Options: []string{"a", "b", "c"}}); at != 2 || err != nil {
		t.Errorf("picked %d: %v", at, err)
	}
	if _, err := channel.Ask(t.Context(), home, channel.Pick{Prompt: "quit"}); !errors.Is(err, channel.ErrNoDesktop) {
		t.Errorf("a desktop that quits: %v", err)
	}
	if err := <-ended; err != nil {
		t.Error(err)
	}
}
