package app

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"ax/engine"
	"ax/internal/atomicfile"
	"ax/internal/journal"
	"ax/internal/network"
	"ax/tools"
)

// A shared run is one that Temporal's workers perform. Its folder is in the workspace, which they all reach,
// and in the home of whoever starts or attends it, a file that says where stands in the folder's place.

// sharedName is the folder within .ax/ that holds a workspace's shared runs.
const sharedName = "temporal"

func sharedFolder(workspace string, inside ...string) string {
	return filepath.Join(append([]string{workspace, ownFolder, sharedName}, inside...)...)
}

func sharedRun(workspace, id string) string { return sharedFolder(workspace, "runs", id) }

func makeSharedFolder(workspace string) error {
	ignore := sharedFolder(workspace, ".gitignore")
	if info, err := os.Stat(ignore); err == nil && info.Size() > 0 { // a full disk leaves it empty
		return nil
	}
	if err := errors.Join(os.MkdirAll(filepath.Join(workspace, ownFolder), 0o777), os.MkdirAll(sharedFolder(workspace), 0o700)); err != nil {
		return err
	}
	return os.WriteFile(ignore, []byte("*\n"), 0o600)
}

// holdsOnlySharedRuns reports whether a workspace's .ax/ has nothing to trust.
func holdsOnlySharedRuns(workspace string) bool {
	entries, _ := os.ReadDir(filepath.Join(workspace, ownFolder))
	return len(entries) == 1 && entries[0].Name() == sharedName
}

// Queue is a task queue of a Temporal server, with how to reach it. It holds no secret.
type Queue struct {
	Address   string `json:"address"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Mode      string `json:"mode,omitempty"` // takes the place of the configuration's

	TLS        bool   `json:"tls,omitempty"`
	CAFile     string `json:"ca_file,omitempty"`
	CertFile   string `json:"cert_file,omitempty"`
	KeyFile    string `json:"key_file,omitempty"`
	ServerName string `json:"server_name,omitempty"`
	KeySecret  string `json:"key_secret,omitempty"` // the stored secret that is the API key
}

// link is the file that stands for a shared run in a home.
type link struct {
	Workspace string `json:"workspace"`
	Queue     Queue  `json:"queue"`
}

func (a *App) homeRun(id string) string { return filepath.Join(a.Home, "runs", id) }

// linkOf finds a run that others perform. To a worker there is none.
func (a *App) linkOf(id string) (l link, found bool) {
	if a.worker != nil {
		return l, false
	}
	data, err := os.ReadFile(a.homeRun(id))
	found = err == nil && json.Unmarshal(data, &l) == nil
	return l, found
}

func (a *App) runFolder(id string) string {
	if a.worker != nil {
		return sharedRun(a.worker.workspace, id)
	}
	if l, found := a.linkOf(id); found {
		return sharedRun(l.Workspace, id)
	}
	return a.homeRun(id)
}

func (a *App) checkLink(id string) error {
	if _, err := os.Stat(a.runFolder(id)); err != nil && a.IsShared(id) {
		return fmt.Errorf("run %s is kept in its workspace, and has been pruned, or that drive is not there: %w", id, err)
	}
	return nil
}

// IsShared reports whether Temporal's workers perform a run, and so see to its timers and its crashes.
func (a *App) IsShared(id string) bool {
	_, found := a.linkOf(id)
	return found
}

// leaveToWorkers keeps a daemon from waking a shared run. It reports whether a worker, which cannot mark this home, may go on with it.
func (a *App) leaveToWorkers(detail *Detail) (goesOn bool) {
	if !a.IsShared(detail.ID) {
		return false
	}
	detail.Wake = time.Time{}
	return detail.Result.Status == engine.Waiting || detail.Result.Status == engine.Interrupted
}

func (a *App) saveLink(id string, l link) error {
	if err := a.markChanged(id); err != nil {
		return err
	}
	err := atomicfile.Write(a.homeRun(id), func(file io.Writer) error { return json.NewEncoder(file).Encode(l) })
	return errors.Join(err, a.markChanged(id)) // a reader drops a mark that has no run
}

// LinkRuns makes a workspace's shared runs known here, wherever they were started.
// The run that name stands for, if one is given, is reached through queue from now on.
func (a *App) LinkRuns(workspace string, queue Queue, name string) error {
	entries, err := os.ReadDir(sharedRun(workspace, ""))
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	for i := 0; i < len(entries) && err == nil; i++ {
		if id := entries[i].Name(); a.IsShared(id) {
			err = a.markChanged(id)
		} else {
			err = a.saveLink(id, link{workspace, queue})
		}
	}
	if err != nil || name == "" {
		return err
	}
	id, err := a.FindRun(name)
	if err != nil {
		return fmt.Errorf("%w. A run on Temporal is found in its workspace: give that with -C", err)
	}
	l, found := a.linkOf(id)
	if !found {
		return invalidf("run %s is not on Temporal: leave out --temporal", id)
	}
	return a.saveLink(id, link{l.Workspace, queue})
}

// sharedOptions spells out internal mode, or a worker in external mode would lift it.
func (s *Session) sharedOptions() Options {
	options := s.options
	if s.Internal() {
		options.Mode = "internal"
	}
	return options
}

// share starts the journal of a run for workers to perform, and performs nothing.
func (s *Session) share() error {
	if err := errors.Join(makeSharedFolder(s.header.Workspace), s.create()); err != nil {
		return err
	}
	_ = s.record(journal.Session, opening{Options: s.sharedOptions()}) // a failure sticks
	return errors.Join(s.saveSources(), s.recordFunctions(), s.writer.Sync(), s.writer.Close())
}

// Dialer connects to a queue's server, which may be wherever a model server may.
func (a *App) Dialer(queue Queue) (tools.Dialer, error) {
	settings, err := a.Config()
	if err != nil {
		return nil, err
	}
	s := &Session{app: a, config: settings, options: Options{Mode: queue.Mode}}
	if s.admin, err = a.Admin(); err != nil {
		return nil, err
	}
	policy, err := s.networkPolicy()
	return network.New(a.System, policy, network.ForModels), err
}

// isName reports whether text can name a folder's entry. What comes from Temporal is held to it.
func isName(text string) bool {
	return filepath.IsLocal(text) && text != "." && !strings.ContainsAny(text, `/\`)
}
