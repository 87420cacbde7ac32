package chat

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"ax/internal/app"
	"ax/internal/atomicfile"
)

// format is the version of a chat's files.
const format = 1

const (
	stateFile   = "chat.json"
	entriesFile = "entries.jsonl" // only appended to; the last line with an id counts
)

// file is a chat's folder. A process locks it while it works on the chat, so that two windows take turns.
type file struct {
	dir      string
	lock     *flock.Flock
	revision int   // of the transcript, when it was last stored
	read     int64 // how much of entriesFile the transcript holds
}

type storedState struct {
	Format int `json:"format"`
	State
}

func folder(a *app.App, id string) string { return filepath.Join(a.Home, "chats", id) }

func readState(dir string) (State, error) {
	data, err := os.ReadFile(filepath.Join(dir, stateFile))
	if err != nil {
		return State{}, err
	}
	var stored storedState
	if err := json.Unmarshal(data, &stored); err != nil {
		return State{}, fmt.Errorf("%s is damaged: %w", filepath.Join(dir, stateFile), err)
	}
	if stored.Format > format {
		return State{}, errors.New("the chat is from a newer ax: upgrade this one")
	}
	if stored.Status = Idle; stored.Turn != nil {
		stored.Status = Paused
	}
	return stored.State, nil
}

// List returns the stored chats, the latest first.
func List(a *app.App) (chats []State) {
	entries, _ := os.ReadDir(folder(a, "")) // there is none until the first chat
	for _, entry := range entries {
		if state, err := readState(folder(a, entry.Name())); err == nil {
			chats = append(chats, state)
		} else if !errors.Is(err, fs.ErrNotExist) && a.Notice != nil {
			a.Notice("a chat is left out: " + err.Error())
		}
	}
	slices.SortFunc(chats, func(a, b State) int { return cmp.Or(b.Updated.Compare(a.Updated), cmp.Compare(b.ID, a.ID)) })
	return chats
}

// Open reads a stored chat, by its id, a part of that, or last.
func Open(a *app.App, name string) (*Chat, error) {
	id := name
	if _, err := os.Stat(filepath.Join(folder(a, name), stateFile)); err != nil || strings.ContainsAny(name, `/\`) {
		found := slices.DeleteFunc(List(a), func(s State) bool { return name != "last" && !strings.Contains(s.ID, name) })
		if len(found) == 0 {
			return nil, app.Invalid(fmt.Errorf("no chat is called %q", name))
		} else if len(found) > 1 && name != "last" {
			return nil, app.Invalid(fmt.Errorf("%q is part of several chats' ids, such as %s and %s", name, found[0].ID, found[1].ID))
		}
		id = found[0].ID
	}
	c := &Chat{App: a, changed: make(chan struct{}), file: file{dir: folder(a, id)}}
	return c, c.load()
}

// Delete removes a stored chat. Its runs stay in the history.
func Delete(a *app.App, id string) error {
	c, err := Open(a, id)
	if err == nil {
		err = c.acquire()
	}
	if err != nil {
		return err
	}
	return errors.Join(c.file.lock.Close(), os.RemoveAll(c.file.dir))
}

// load catches up with the files.
func (c *Chat) load() error {
	state, err := readState(c.file.dir)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(filepath.Join(c.file.dir, entriesFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	t := &c.transcript
	isStored := c.file.revision == t.Revision()
	for line := range bytes.Lines(data[min(int(c.file.read), len(data)):]) {
		var entry Entry
		if json.Unmarshal(line, &entry) != nil || entry.ID < 0 {
			continue // a crash tore it
		}
		if entry.Status == Running || entry.Kind == Question && entry.Status == Waiting {
			entry.Status = Skipped
		}
		if entry.ID < len(t.Entries) {
			*t.edit(entry.ID) = entry
		} else {
			t.add(entry)
		}
	}
	if c.state, c.file.read = state, int64(len(data)); isStored {
		c.file.revision = t.Revision()
	}
	return nil
}

// acquire takes the chat for this process, with what another has added to it.
func (c *Chat) acquire() error {
	if err := os.MkdirAll(c.file.dir, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(c.file.dir, "lock"))
	if taken, err := lock.TryLock(); !taken {
		return cmp.Or(err, errors.New("this chat is at work in another window"))
	}
	c.file.lock = lock
	if info, err := os.Stat(filepath.Join(c.file.dir, entriesFile)); errors.Is(err, fs.ErrNotExist) {
		c.file.read, c.file.revision = 0, 0 // it is new, or another window has deleted it
		return nil
	} else if err == nil && info.Size() == c.file.read {
		return nil
	}
	if err := c.load(); err != nil {
		return errors.Join(err, lock.Close())
	}
	return nil
}

// catchUp takes in what another window has done, so that what comes next is judged by it, and not replaced by it.
func (c *Chat) catchUp() {
	c.change(func() {
		info, err := os.Stat(filepath.Join(c.file.dir, entriesFile))
		if c.active == nil && err == nil && info.Size() != c.file.read && c.acquire() == nil { // or else storing says why not
			_ = c.file.lock.Close()
		}
	})
}

// keep stores what a command has changed in passing, unless the chat has never been stored or work under way will do it.
func (c *Chat) keep() (err error) {
	c.change(func() {
		if c.active == nil && c.file.read > 0 {
			if err = c.acquire(); err == nil {
				err = errors.Join(c.store(), c.file.lock.Close())
			}
		}
	})
	return err
}

// store writes what has changed. The chat must have been acquired.
func (c *Chat) store() error {
	lines := bytes.NewBufferString("\n") // ends a torn line
	encoder := json.NewEncoder(lines)
	for _, entry := range c.transcript.Since(c.file.revision) {
		if err := encoder.Encode(entry); err != nil {
			return err
		}
	}
	entries, err := os.OpenFile(filepath.Join(c.file.dir, entriesFile), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	written, err := lines.WriteTo(entries)
	c.file.read += written
	if err = errors.Join(err, entries.Close()); err != nil {
		return err
	}
	c.file.revision = c.transcript.Revision()
	return atomicfile.Write(filepath.Join(c.file.dir, stateFile), func(out io.Writer) error {
		return json.NewEncoder(out).Encode(storedState{format, c.state})
	})
}
