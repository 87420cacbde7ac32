package journal

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"ax/internal/atomicfile"
)

// ErrHeld means that another process has the run.
var ErrHeld = errors.New("another process is running it")

const (
	// lockPatience covers a reader that is only checking whether the run is alive.
	lockPatience = 300 * time.Millisecond
	bufferSize   = 64 << 10
)

// Writer appends to a journal, and holds the run against other processes. It is safe for concurrent use.
//
// After its first failed write it fails every call, so that the file stays a true prefix of the run.
type Writer struct {
	// Screen, if set before the writer is shared, may change each payload on its way in.
	Screen func(Kind, []byte) []byte

	dir  string
	lock *flock.Flock
	file *os.File

	mutex    sync.Mutex
	buffer   []byte
	appended int // records so far
	err      error

	syncMutex sync.Mutex
	synced    int
}

func newLock(dir string) *flock.Flock { return flock.New(filepath.Join(dir, "lock")) }

// Create starts the journal of a new run in dir, which must not exist.
func Create(dir string) (*Writer, error) {
	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return nil, err
	}
	if err := os.Mkdir(dir, 0o700); err != nil {
		return nil, err
	}
	return open(dir, os.O_CREATE)
}

// Open takes an existing run, and returns its records.
func Open(dir string) (*Writer, []Record, error) {
	w, err := open(dir, 0)
	if err != nil {
		return nil, nil, err
	}
	records, sound, err := read(dir)
	if err == nil {
		err = w.file.Truncate(sound)
	}
	if err == nil {
		_, err = w.file.Seek(sound, io.SeekStart)
	}
	if err != nil {
		return nil, nil, errors.Join(err, w.Close())
	}
	return w, records, nil
}

func open(dir string, flag int) (*Writer, error) {
	lock := newLock(dir)
	ctx, cancel := context.WithTimeout(context.Background(), lockPatience)
	defer cancel()
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, ErrHeld
	} else if err != nil {
		return nil, err
	}
	file, err := os.OpenFile(filepath.Join(dir, fileName), os.O_WRONLY|flag, 0o600)
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return &Writer{dir: dir, lock: lock, file: file}, nil
}

// Inspect calls look with whether a process holds the run in dir. If none does, none can take it meanwhile.
func Inspect(dir string, look func(held bool) error) error {
	lock := newLock(dir)
	free, err := lock.TryRLock()
	if err != nil {
		return err
	}
	return errors.Join(look(!free), lock.Close())
}

// Dir is the run's folder.
func (w *Writer) Dir() string { return w.dir }

// Append adds a record whose payload is a value in its stored form. It is in memory only until the next Flush.
func (w *Writer) Append(kind Kind, key string, payload []byte) (Record, error) {
	if w.Screen != nil {
		payload = w.Screen(kind, payload)
	}
	var blobErr error
	if len(payload) >= blobSize {
		var hash string
		hash, blobErr = w.PutBlob(payload)
		payload = []byte("@" + hash)
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.fail(blobErr) == nil {
		w.buffer = appendLine(w.buffer, kind, key, payload)
		if w.appended++; len(w.buffer) >= bufferSize {
			w.flush()
		}
	}
	return Record{kind, key, time.Now(), payload, w.dir}, w.err
}

// PutBlob stores content durably in a file of its own, and returns its hash.
func (w *Writer) PutBlob(data []byte) (string, error) {
	hash := Hash(data)
	path := filepath.Join(w.dir, blobFolder, hash)
	if _, err := os.Stat(path); err == nil {
		return hash, nil
	}
	return hash, atomicfile.Write(path, func(file io.Writer) error {
		_, err := file.Write(data)
		return err
	})
}

func (w *Writer) fail(err error) error {
	if w.err == nil && err != nil {
		w.err = fmt.Errorf("cannot write the run's journal: %w", err)
	}
	return w.err
}

// Err returns the failure that has ended the writing, if there was one.
func (w *Writer) Err() error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.err
}

func (w *Writer) flush() {
	if len(w.buffer) > 0 && w.err == nil {
		_, err := w.file.Write(w.buffer)
		w.buffer, _ = w.buffer[:0], w.fail(err)
	}
}

// Flush hands the records to the OS, after which they survive the death of this process.
func (w *Writer) Flush() error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.flush()
	return w.err
}

// Sync puts the records on disk, after which they survive a power cut. Callers that wait together share one sync.
func (w *Writer) Sync() error {
	needed, err := w.flushed()
	w.syncMutex.Lock()
	defer w.syncMutex.Unlock()
	if err != nil || w.synced >= needed {
		return err
	}
	covered, err := w.flushed()
	if err != nil {
		return err
	}
	if err = w.file.Sync(); err != nil {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		return w.fail(err)
	}
	if w.synced == 0 {
		syncFolder(w.dir)
		syncFolder(filepath.Dir(w.dir))
	}
	w.synced = covered
	return nil
}

func (w *Writer) flushed() (records int, err error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.flush()
	return w.appended, w.err
}

// syncFolder makes a new file's name durable. Windows neither needs nor allows it, so errors mean nothing.
func syncFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}

// Close writes what is left and lets the run go. It syncs only if something was synced before, that is, if the world was changed.
func (w *Writer) Close() error {
	err := w.Flush()
	if err == nil && w.synced > 0 {
		err = w.Sync()
	}
	return errors.Join(err, w.file.Close(), w.lock.Close())
}
