package daemon

import (
	"errors"
	"os"

	"ax/internal/app"
)

// maxLog is the size at which the log gives way to a new one. The one before is kept.
const maxLog = 5 << 20

// LogFile is where a daemon with no terminal writes. It is a writer for [Settings].
type LogFile string

// LogOf is the home's log file.
func LogOf(a *app.App) LogFile { return LogFile(file(a, "log")) }

func (l LogFile) Write(line []byte) (int, error) {
	if info, err := os.Stat(string(l)); err == nil && info.Size() > maxLog {
		_ = os.Rename(string(l), string(l)+".old") // on Windows a reader may have it, and then the next line tries again
	}
	log, err := os.OpenFile(string(l), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return 0, err
	}
	n, err := log.Write(line)
	return n, errors.Join(err, log.Close())
}
