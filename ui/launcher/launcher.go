// Package launcher is the behaviour of the Alt+Space window, with the page that draws it.
//
// The launcher is a stack of screens. The top one fills a [View], which the page draws as it is, and the page
// sends back an [Event] for each thing that the user does. So all can be tested without a display.
package launcher

import (
	"context"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"ax/internal/app"
	"ax/internal/app/chat"
	"ax/internal/app/follow"
	"ax/internal/app/live"
	"ax/internal/config"
	"ax/internal/launcher/clips"
	"ax/internal/launcher/finder"
	"ax/internal/launcher/index"
	"ax/internal/launcher/weather"
	"ax/internal/launcher/widgets"
	"ax/internal/store"
	"ax/ui/launcher/words"
)

// Desk is what lies around the launcher.
type Desk interface {
	// Show moves the window to where place says, given the screen's free area, and gives it the keyboard.
	// The opacity is for a system on which the page cannot be translucent itself.
	Show(place func(screen image.Rectangle) image.Rectangle, opacity int)
	Hide()
	Open(finder.Item) error
	OpenLink(url string) error
	OpenWorkspace(page string) error
	Copy(clips.Content) error
	// Announce notifies the user, of a run if its id is given.
	Announce(run, title, text string)
	// Changed says that the settings, the favourites or the language have.
	Changed()
}

// Launcher is safe for concurrent use.
type Launcher struct {
	app      *app.App
	hub      *live.Hub
	followed *follow.Runs
	desk     Desk
	store    *store.Store
	finder   *finder.Finder
	pomodoro *widgets.Pomodoro
	weather  weather.Service

	ctx     context.Context
	close   context.CancelFunc
	keepers sync.WaitGroup

	configured atomic.Pointer[config.Launcher]
	spoken     atomic.Pointer[string] // the system's language, as the web view tells it
	internal   atomic.Bool

	window sync.Mutex // held while the window is told anything, so that it hears things in order
	shape  shape      // guarded by window

	stock     sync.Mutex // guards what Refresh and restock keep
	scope     string
	files     *index.Index
	dropFiles context.CancelFunc
	appsRead  time.Time

	mutex     sync.Mutex
	stack     []*screen // never empty
	turn      int
	view      View
	changed   chan struct{} // closed at the next view
	notice    string
	flash     string // what was just done, for the footer
	visible   bool
	blurred   time.Time          // when a loss of focus last closed it
	unwatch   context.CancelFunc // ends what runs only while the window shows
	playbooks []finder.Item
	runs      []store.Run  // running or waiting
	chats     []*chat.Chat // the latest, and those at work
	readings  map[string]Widget
	gone      map[string]bool // paths just moved away, which the index may still hold
}

// New makes a launcher that is hidden. It must be closed.
func New(hub *live.Hub, desk Desk) (*Launcher, error) {
	l := &Launcher{app: hub.App, hub: hub, followed: follow.New(hub), desk: desk, changed: make(chan struct{}), readings: map[string]Widget{}, gone: map[string]bool{}}
	var err error
	if l.store, err = l.app.Store(); err != nil {
		return nil, err
	}
	if l.finder, err = finder.New(l.store, nil); err != nil {
		return nil, err
	}
	l.ctx, l.close = context.WithCancel(context.Background())
	l.pomodoro = widgets.NewPomodoro(l.announcePhase)
	defaults := config.Launcher{}.WithDefaults()
	l.configured.Store(&defaults)
	l.spoken.Store(new(string))
	l.navigate(func([]*screen) []*screen { return []*screen{l.home()} })
	return l, nil
}

// Close stores the index, and pauses the chats that are at work, for which it waits until ctx ends.
func (l *Launcher) Close(ctx context.Context) {
	l.close()
	l.mutex.Lock()
	chats := slices.Clone(l.chats)
	l.mutex.Unlock()
	for _, c := range chats {
		pause(c)
	}
	for _, c := range chats {
		c.Wait(ctx)
	}
	l.pomodoro.Reset()
	l.keepers.Wait()
}

// Settings are those in force: the last that were sound.
func (l *Launcher) Settings() config.Launcher { return *l.configured.Load() }

// Words is the language in use.
func (l *Launcher) Words() words.Language {
	if chosen := l.Settings().Language; chosen != "system" {
		return words.For(chosen)
	}
	return words.For(*l.spoken.Load())
}

func (l *Launcher) say(english string, args ...any) string { return l.Words().Say(english, args...) }

func (l *Launcher) look() Look {
	settings := l.Settings()
	look := Look{Theme: settings.Theme, Opacity: settings.Opacity, Language: string(l.Words()), Mac: runtime.GOOS == "darwin"}
	look.Words = map[string]string{"Actions": l.say("Actions"), "Back": l.say("Back"), "Find…": l.say("Find…"), "Nothing here": l.say("Nothing here")}
	return look
}

// speak takes the system's language.
func (l *Launcher) speak(language string) {
	if before := l.spoken.Swap(&language); *before != language {
		l.renew()
		l.desk.Changed()
	}
}

// renew draws the launcher again after a change of settings or language.
func (l *Launcher) renew() {
	l.offerCommands()
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.draw()
}

// Refresh takes up the configuration as it is now. It is cheap when nothing has changed.
func (l *Launcher) Refresh() error {
	loaded, err := l.app.Config()
	if err != nil {
		return err
	}
	internal, _, err := l.app.Reach()
	l.internal.Store(internal || err != nil)
	settings := loaded.Launcher.WithDefaults()
	l.stock.Lock()
	isNew := l.files == nil || !sameSettings(settings, l.Settings())
	if isNew {
		l.configured.Store(&settings)
		l.finder.Pin(settings.Favourites)
		l.keepIndex(index.Scope{Folders: settings.Folders, Exclude: settings.Exclude})
	}
	l.stock.Unlock()
	if isNew {
		l.restock()
		l.renew()
		l.place()
	}
	return err
}

// keepIndex starts the index of files, or another if its scope has changed. The stock's lock must be held.
func (l *Launcher) keepIndex(scope index.Scope) {
	if fmt.Sprint(scope) == l.scope {
		return
	}
	if l.dropFiles != nil {
		l.dropFiles()
	}
	var ctx context.Context
	ctx, l.dropFiles = context.WithCancel(l.ctx)
	files := index.Open(l.app.Home, scope)
	l.scope, l.files = fmt.Sprint(scope), files
	l.finder.SetFiles(files)
	l.keepers.Go(func() {
		files.Keep(ctx, func(err error) {
			l.Complain(err)
			l.mutex.Lock()
			defer l.mutex.Unlock()
			// Once there are files among the rows, they do not move under the user's hand.
			isFile := func(row Row) bool {
				return strings.HasPrefix(row.key, finder.File) || strings.HasPrefix(row.key, finder.Folder)
			}
			if l.visible && l.view.Kind == listKind && l.view.Text != "" && !slices.ContainsFunc(l.view.Rows, isFile) {
				l.draw()
			}
		})
	})
}

// set changes one of the launcher's settings in the user's file.
func (l *Launcher) set(key, setting string) error {
	if err := config.Set(config.Path(l.app.Home), "launcher."+key, setting); err != nil {
		return err
	}
	defer l.desk.Changed()
	return l.Refresh()
}

// folder is where runs work. By default it is one of their own, so that an agent is not let loose on all of the user's files.
func (l *Launcher) folder() (string, error) {
	if chosen := l.Settings().Workspace; chosen != "" {
		return app.Workspace(chosen)
	}
	home, err := os.UserHomeDir()
	if info, statErr := os.Stat(filepath.Join(home, "Documents")); statErr == nil && info.IsDir() {
		home = filepath.Join(home, "Documents")
	}
	return filepath.Join(home, "ax workspace"), err
}

// Workspace gives the folder that runs work in, and makes it if need be.
func (l *Launcher) Workspace() (string, error) {
	folder, err := l.folder()
	if err != nil {
		return "", err
	}
	return folder, os.MkdirAll(folder, 0o700)
}

// SetRuns tells the launcher which runs are running or waiting.
func (l *Launcher) SetRuns(runs []store.Run) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.runs = runs; len(l.stack) == 1 && !l.visible {
		l.draw()
	}
}

// Complain shows what went wrong, until the user does something else. It passes over nil.
func (l *Launcher) Complain(err error) {
	if err == nil || l.ctx.Err() != nil {
		return
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	v := l.view
	l.notice, v.Notice = err.Error(), err.Error()
	l.publish(v)
}

// report says in the footer what was just done.
func (l *Launcher) report(english string, args ...any) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.flash = l.say(english, args...)
	l.draw()
}
