package app

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/text/unicode/norm"

	"ax/dsl/value"
	"ax/internal/journal"
	"ax/internal/policy"
	"ax/internal/undo"
	"ax/tools"
)

// Keeper is a daemon's part in a run. It wakes a run that parks, so a long wait need not hold a process.
type Keeper struct {
	Leaving context.Context // once it ends, the run parks after the steps under way, to go on at the next start
}

// DaemonReadyLock is held by the home's daemon, once its address can be read.
func (a *App) DaemonReadyLock() *flock.Flock {
	return flock.New(filepath.Join(a.Home, policy.DaemonFolder, "ready"))
}

// DaemonIsReady reports whether the home's daemon is running.
func (a *App) DaemonIsReady() bool {
	ready := a.DaemonReadyLock()
	defer ready.Close()
	free, err := ready.TryRLock()
	return !free && err == nil
}

// isScheduled reports whether a schedule may play or run the file at a resolved path, so that an edit would run unattended.
// The playbooks are read each time, since a child can gain a child with no change to the scheduled file.
func (a *App) isScheduled(workspace, path string) bool {
	schedules, err := a.StoredSchedules()
	shared, sharedErr := sharedPlans(workspace)
	schedules = append(schedules, shared...)
	name, read := folded(filepath.Base(path)), map[[2]string]bool{}
	for _, s := range schedules {
		key := [2]string{s.Plan.Workspace, s.Plan.Ref}
		if given, _ := value.Text(s.Plan.Inputs); folded(tools.Follow(s.File)) == folded(path) || strings.Contains(folded(given), name) {
			return true
		} else if read[key] {
			continue
		}
		read[key] = true
		session, err := a.Open(s.Plan.Workspace, Options{})
		if err != nil {
			continue // nor can it run
		}
		_, _ = session.Offline().Load(s.Plan.Ref, "") // one with faults may run once they are mended
		session.Close()
		// By its name, so that one that is missing now, or that a command finds from another folder, counts too.
		if slices.ContainsFunc(session.sources, func(r recordedSource) bool {
			return !strings.HasPrefix(r.Source.ID, builtinPrefix) && (folded(tools.Follow(r.Source.ID)) == folded(path) || strings.Contains(folded(r.Source.Text), name))
		}) {
			return true
		}
	}
	return err != nil || sharedErr != nil
}

func folded(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// keptBy puts the session in a keeper's hands until release is called.
func (s *Session) keptBy(keeper *Keeper) (release func() bool) {
	if keeper == nil {
		return func() bool { return false }
	}
	s.host.MayDoze = func() bool { return !s.hasBackgroundProcess() }
	return context.AfterFunc(keeper.Leaving, s.host.Suspend)
}

// hasBackgroundProcess reports whether parking would end a program that later steps count on.
func (s *Session) hasBackgroundProcess() bool {
	listed, _ := s.Registry["process_list"].Run(context.Background(), &tools.Call{Dir: s.header.Workspace}, value.Map{})
	result, _ := listed.(value.Map)
	return slices.ContainsFunc(value.Field[[]any](result, "processes"), func(process any) bool { return process.(value.Map).Get("status") == "running" })
}

// Due lists the parked runs whose timer, or whose question's time limit, has come.
func (a *App) Due(now time.Time) ([]string, error) {
	db, err := a.Store()
	if err != nil {
		return nil, err
	}
	marks, _ := os.ReadDir(a.changedFolder()) // there is none until the first run
	// A run at work is not due, and reading its journal every second would cost more and more.
	marks = slices.DeleteFunc(marks, func(mark fs.DirEntry) bool {
		held, _ := a.isHeld(mark.Name())
		return held
	})
	for batch := range slices.Chunk(marks, 200) {
		if err := a.index(db, batch, nil); err != nil {
			return nil, err
		}
	}
	due, err := db.Due(now)
	return slices.DeleteFunc(due, func(id string) bool { // someone has gone on with it, or removed it
		held, err := a.isHeld(id)
		return held || err != nil
	}), err
}

// Standing is what a daemon needs to know of a run.
type Standing struct {
	Detail
	Trigger value.Map
	Touched time.Time
	Kept    bool           // its last session was in a daemon
	Stalls  int            // how many of its last sessions died without finishing a step
	Spawned [][2]time.Time // from when to when its programs ran
	Written func() ([]string, error)
}

// ErrNotBegun means that a run has recorded nothing.
var ErrNotBegun = errors.New("the run has not begun")

// Standing reads one run.
func (a *App) Standing(id string) (Standing, error) {
	held, _ := a.isHeld(id) // reading tells what is wrong
	records, err := journal.Read(a.runFolder(id))
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(records) == 0 {
		return Standing{}, ErrNotBegun
	} else if err != nil {
		return Standing{}, err
	}
	detail, err := summarize(records, held)
	h, _ := readHeader(records)
	standing := Standing{Detail: detail, Trigger: h.Trigger, Touched: records[len(records)-1].Time, Written: func() ([]string, error) {
		ledger, err := undo.Read(a.runFolder(id), records, a.Secrets().Cipher)
		if err != nil {
			return nil, err
		}
		return ledger.Written(), nil
	}}
	for i := 0; i < len(records) && err == nil; i++ {
		switch r := &records[i]; r.Kind {
		case journal.Session:
			var session opening
			err = r.Into(&session)
			standing.Kept, standing.Stalls = session.Kept, standing.Stalls+1
		case journal.Result, journal.End, journal.Timer: // a run may well sit out several restarts in one short wait
			standing.Stalls = 0
		case journal.Process:
			span := [2]time.Time{r.Time, time.Now()}
			if at := slices.IndexFunc(records[i:], func(end journal.Record) bool { return end.Kind == journal.Result && end.Key == r.Key }); at >= 0 {
				span[1] = records[i+at].Time
			}
			standing.Spawned = append(standing.Spawned, span)
		}
	}
	return standing, err
}

// ClearUnbegun removes what a crash left of a run that had recorded nothing, so that its id can be played.
func (a *App) ClearUnbegun(id string) error {
	if _, err := a.Standing(id); !errors.Is(err, ErrNotBegun) || !filepath.IsLocal(id) {
		return err
	}
	return os.RemoveAll(a.runFolder(id))
}
