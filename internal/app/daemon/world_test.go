package daemon

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"ax/dsl/value"
	"ax/internal/app"
	"ax/internal/app/live"
	"ax/internal/config"
	"ax/internal/store"
)

const (
	testBeat = 10 * time.Millisecond
	trivial  = "states:\n  a: {value: 1}\n"
	// gated is at work until the test writes the file go.
	gated = "states:\n  a: {run: 'while [ ! -e go ]; do sleep 0.01; done', idempotent: true}\n"
)

// world is a home, a workspace and a clock that the test sets.
type world struct {
	testing.TB
	app   *app.App
	db    *store.Store
	dir   string
	d     *Daemon
	clock atomic.Pointer[time.Time]

	mutex sync.Mutex
	told  []string
}

func newWorld(t testing.TB) *world {
	a, err := app.New()
	w := &world{TB: t, app: a, dir: t.TempDir()}
	w.must(err)
	a.Home = t.TempDir()
	// A port of the test's own, so that it never takes that of the user's daemon.
	free, err := net.Listen("tcp", "127.0.0.1:0")
	w.must(err)
	w.must(errors.Join(free.Close(), makeFolder(a), os.WriteFile(file(a, addressFile), fmt.Appendf(nil, `{"port":%d}`, free.Addr().(*net.TCPAddr).Port), 0o600)))
	a.Config = func() (config.Config, error) { return config.Config{}, nil }
	w.db, err = a.Store()
	w.must(err)
	w.clock.Store(new(time.Now()))
	t.Cleanup(func() { w.must(a.Close()) })
	return w
}

func (w *world) must(err error) {
	if w.Helper(); err != nil {
		w.Fatal(err)
	}
}

func (w *world) write(name, content string) {
	path := filepath.Join(w.dir, name)
	w.must(errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path+".tmp", []byte(content), 0o600), os.Rename(path+".tmp", path)))
}

func (w *world) add(name, playbook string) Schedule {
	w.Helper()
	w.write(name+".yaml", playbook)
	added, err := w.app.AddSchedules(app.Plan{Ref: name + ".yaml", Workspace: w.dir})
	w.must(err)
	return added[0]
}

// begin sets the clock, and has the schedules start from then.
func (w *world) begin(moment string) {
	now, err := time.Parse(time.RFC3339, moment)
	w.must(errors.Join(err, w.db.PauseSchedules("", true, now), w.db.PauseSchedules("", false, now)))
	w.clock.Store(&now)
}

func (w *world) start() {
	w.Helper()
	d, err := Start(live.New(w.app), Settings{beat: testBeat, now: func() time.Time { return *w.clock.Load() }, Notify: func(title, text string) {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		w.told = append(w.told, title+": "+text)
	}})
	w.must(err)
	w.d = d
	w.Cleanup(func() { w.must(d.Close()) })
	w.until("the daemon is up", func() bool {
		d.mutex.Lock()
		defer d.mutex.Unlock()
		return d.entries != nil
	})
}

// pass moves the clock at one stroke, and has the daemon look at it.
func (w *world) pass(duration time.Duration) {
	w.clock.Store(new(w.clock.Load().Add(duration)))
	w.must(w.d.tick())
}

func (w *world) until(what string, holds func() bool) {
	w.Helper()
	for patience := time.Now().Add(30 * time.Second); !holds(); time.Sleep(testBeat / 2) {
		if time.Now().After(patience) {
			w.Fatalf("never: %s; told %q; runs %v", what, w.notices(""), w.field("status"))
		}
	}
}

func (w *world) idle() {
	w.Helper()
	w.until("the daemon is idle", func() bool {
		w.d.mutex.Lock()
		defer w.d.mutex.Unlock()
		return len(w.d.jobs) == 0
	})
}

func (w *world) notices(part string) []string {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return slices.DeleteFunc(slices.Clone(w.told), func(text string) bool { return !strings.Contains(text, part) })
}

// field lists, oldest run first, the status, the id, or a field of the trigger or the inputs.
func (w *world) field(name string) (all []string) {
	runs, err := w.app.Runs(store.RunFilter{})
	w.must(err)
	for _, listed := range slices.Backward(runs) {
		run, _ := w.app.Standing(listed.ID)
		v := value.Merge(run.Trigger, run.Inputs, value.MapOf("status", run.Status, "id", run.ID)).Get(name)
		text, _ := value.Text(v)
		if at, isTime := v.(time.Time); isTime {
			text = at.Format("01-02 15:04 -07")
		}
		all = append(all, text)
	}
	return all
}

// expect waits for the runs to be these.
func (w *world) expect(name string, want ...string) {
	w.Helper()
	w.until(name+" is "+strings.Join(want, ", "), func() bool {
		got := w.field(name)
		if len(got) > len(want) {
			w.Fatalf("%s is %q, want %q", name, got, want)
		}
		return slices.Equal(got, want)
	})
}

// play runs a playbook as the command line does.
func (w *world) play(playbook string) app.Report {
	w.write("played.yaml", playbook)
	session, err := w.app.Open(w.dir, app.Options{})
	w.must(err)
	w.must(session.Load("played.yaml"))
	report, err := session.Play(w.Context(), value.Map{}, app.Audience{})
	w.must(err)
	return report
}

func post(hook Hook, contentType, body string) (code int, reply string) {
	request, _ := http.NewRequest(http.MethodPost, hook.URL, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+hook.Token)
	request.Header.Set("Content-Type", contentType)
	response, err := (&http.Client{Transport: &http.Transport{DisableKeepAlives: true}}).Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	data, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(data)
}
