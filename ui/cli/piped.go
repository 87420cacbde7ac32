package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"ax/internal/app"
	"ax/internal/text"
)

const (
	mostPiped = 4 << 20
	// pipePatience is how long a pipe that may be only inherited gets to send its first byte.
	pipePatience = 3 * time.Second
)

// readTaskInput reads the standard input as text. Unless it is demanded, a terminal gives none, and unless
// it is needed, nor does a silent pipe that nobody may ever write to.
func readTaskInput(ctx context.Context, in *os.File, demanded, needed bool) (string, error) {
	info, err := in.Stat()
	if err != nil || info.Mode()&os.ModeCharDevice != 0 && !demanded {
		return "", nil
	}
	var data []byte
	var readErr error
	began, ended := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(ended)
		reader := bufio.NewReader(io.LimitReader(in, mostPiped+1))
		_, first := reader.Peek(1)
		if close(began); first == nil {
			data, readErr = io.ReadAll(reader)
		}
	}()
	select {
	case <-began:
	case <-ctx.Done():
	case <-time.After(pipePatience):
		if !demanded && !needed && !info.Mode().IsRegular() && !isOwnPipe(info) {
			fmt.Fprintf(os.Stderr, "ax: nothing came on stdin in %s, so the task goes without it; end the command with - to wait\n", pipePatience)
			return "", nil
		}
		fmt.Fprintln(os.Stderr, "ax: waiting for stdin")
	}
	select {
	case <-ended:
	case <-ctx.Done():
		return "", ctx.Err()
	}
	if readErr != nil {
		return "", fmt.Errorf("stdin: %w", readErr)
	} else if len(data) > mostPiped {
		return "", app.Invalid(fmt.Errorf("stdin is over the limit of %d MB: put it in a file, and name that in the task", mostPiped>>20))
	}
	decoded, _, err := text.Decode(data)
	if err != nil {
		return "", app.Invalid(fmt.Errorf("stdin: %w: put it in a file, and name that in the task", err))
	}
	return decoded, nil
}

// isOwnPipe reports whether a pipe was made for this command, as by a shell's |: then the parent holds neither end.
// Only Linux can tell.
func isOwnPipe(pipe os.FileInfo) bool {
	held, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", os.Getppid()))
	return pipe.Mode()&os.ModeNamedPipe != 0 && len(held) > 0 && !slices.ContainsFunc(held, func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && os.SameFile(info, pipe)
	})
}
