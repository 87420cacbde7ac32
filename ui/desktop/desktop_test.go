package desktop

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"

	"ax/internal/app"
	"ax/internal/app/daemon"
	"ax/internal/app/live"
	"ax/ui/launcher"
	"ax/ui/launcher/launchertest"
	"ax/ui/tray"
)

// toolkit stands for Wails.
type toolkit struct {
	launchertest.Desk
	taken []string

	mutex sync.Mutex
	keys  map[string]func()
	menu  tray.Menu
}

func (k *toolkit) Browse(url string, _ bool)           { _ = k.Note("browse", url) }
func (k *toolkit) Notify(id, title, text string) error { return k.Note("notify", id, title, text) }
func (k *toolkit) Quit()                               { _ = k.Note("quit") }

func (k *toolkit) Bind(keys string, pressed func()) error {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if slices.Contains(k.taken, keys) || k.keys[keys] != nil {
		return errors.New("taken")
	}
	k.keys[keys] = pressed
	return nil
}

func (k *toolkit) Unbind(keys string) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	delete(k.keys, keys)
}

func (k *toolkit) SetTray(menu tray.Menu) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	k.menu = menu
}

func (k *toolkit) key(keys string) func() {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	return k.keys[keys]
}

func (k *toolkit) click(t *testing.T, label string) {
	t.Helper()
	var do func()
	launchertest.Eventually(t, label, func() bool {
		k.mutex.Lock()
		defer k.mutex.Unlock()
		for _, top := range k.menu.Items {
			for _, item := range append(slices.Clone(top.Items), top) {
				if do == nil && strings.HasPrefix(item.Label, label) {
					do = item.Do
				}
			}
		}
		return do != nil
	})
	do()
}

// did waits for a deed with these words.
func (k *toolkit) did(t *testing.T, words string) (deed string) {
	t.Helper()
	launchertest.Eventually(t, words, func() bool {
		deeds := k.Deeds()
		if at := slices.IndexFunc(deeds, func(deed string) bool { return strings.Contains(deed, words) }); at >= 0 {
			deed = deeds[at]
		}
		return deed != ""
	})
	return deed
}

func newHome(t *testing.T, launcherSettings string) *launchertest.Home {
	return launchertest.NewHome(t, map[string]string{
		".ax-home/config.yaml": "launcher:\n  clipboard: {history: false}\n  " + launcherSettings,
		".ax-home/playbooks/stamp.yaml": `
inputs: {word: string}
triggers: [{hotkey: "control + alt+s", with: {word: "${{ trigger.kind }}"}}]
states:
  stamp: {run: "echo ${{ inputs.word }} >> stamps.txt"}
  sure: {ask: "Sure?"}
`}, launchertest.Silent)
}

func start(t *testing.T, home *launchertest.Home, taken ...string) (*Desktop, *toolkit) {
	k := &toolkit{taken: taken, keys: map[string]func(){}}
	d, err := New(home.App, k)
	if err != nil {
		t.Fatal(err)
	}
	d.Start()
	t.Cleanup(d.Close)
	return d, k
}

func TestItJoinsADaemonAndTakesOverWhenThatGoes(t *testing.T) {
	home := newHome(t, "")
	other, err := daemon.Start(live.New(home.App), daemon.Settings{})
	if err != nil {
		t.Fatal(err)
	}
	d, k := start(t, home)
	k.click(t, "Open the workspace")
	k.did(t, "browse "+other.Address.URL+"/?ticket=")
	if err := other.Close(); err != nil {
		t.Fatal(err)
	}
	d.wake()
	launchertest.Eventually(t, "a daemon", func() bool { _, isRunning := daemon.Find(home.App); return isRunning })
	if _, err := daemon.Stop(t.Context(), home.App); err != nil {
		t.Fatal(err)
	}
	k.did(t, "quit")
}

func TestATakenHotkeyIsToldAndAnotherChosen(t *testing.T) {
	home := newHome(t, "")
	d, k := start(t, home, "Alt+Space", "Ctrl+Shift+Space")
	v := d.Launcher.View()
	if !strings.Contains(v.Notice, "Another program has Alt+Space") || k.Window().Empty() || len(v.Rows) != 3 || k.key("Ctrl+Alt+Space") == nil {
		t.Fatalf("the launcher shows %+v", v)
	}
	d.Launcher.Handle(launcher.Event{Do: "act", Listing: v.Listing, Row: 1})
	k.click(t, "Open the launcher (Ctrl+Alt+K)")
	if k.key("Ctrl+Alt+K")(); !k.Window().Empty() || k.key("Ctrl+Alt+Space") != nil || !strings.Contains(home.Read(".ax-home/config.yaml"), "hotkey: Ctrl+Alt+K") {
		t.Errorf("the window is %v, and the configuration:\n%s", k.Window(), home.Read(".ax-home/config.yaml"))
	}
}

func TestATriggersKeyRunsItsPlaybookOnceThoughHeld(t *testing.T) {
	home := newHome(t, "")
	if _, err := home.App.AddSchedules(app.Plan{Ref: "stamp", Workspace: home.Path("Documents")}); err != nil {
		t.Fatal(err)
	}
	d, k := start(t, home)
	var held sync.WaitGroup
	for range 5 {
		held.Go(k.key("Ctrl+Alt+S"))
	}
	held.Wait()
	run := strings.Fields(k.did(t, "stamp: Waiting Sure?"))[1]
	if got := home.Read("Documents/stamps.txt"); got != "hotkey\n" || !k.Window().Empty() {
		t.Errorf("the stamps are %q, and the window %v", got, k.Window())
	}
	if d.OpenNotified(run); !d.Launcher.IsShowing(run) {
		t.Error("the notification does not lead to its run")
	}
	d.Launcher.Hide()
	if k.click(t, "Waiting: stamp — Sure?"); !d.Launcher.IsShowing(run) {
		t.Error("the menu does not lead to the run")
	}
	k.click(t, "Pause schedules")
	launchertest.Eventually(t, "the key to be let go", func() bool { return k.key("Ctrl+Alt+S") == nil })
}

func TestOnlyAnAnswerInTheLauncherLoosensTheMode(t *testing.T) {
	home := newHome(t, "")
	d, k := start(t, home)
	for row, want := range []bool{false, true} {
		k.click(t, "External")
		v := d.Launcher.View()
		if strings.Contains(home.Read(".ax-home/config.yaml"), "external") || k.Window().Empty() || v.Selected != -1 {
			t.Fatalf("a click was enough, or the launcher does not ask: %+v", v)
		}
		d.Launcher.Handle(launcher.Event{Do: "act", Listing: v.Listing, Row: row})
		if strings.Contains(home.Read(".ax-home/config.yaml"), "mode: external") != want || !k.Window().Empty() {
			t.Fatalf("after %q the configuration is:\n%s", v.Rows[row].Title, home.Read(".ax-home/config.yaml"))
		}
	}
	if k.click(t, "Internal"); !strings.Contains(home.Read(".ax-home/config.yaml"), "mode: internal") {
		t.Error("going back to internal took more than a click")
	}
}

func TestTheUsersOwnKeys(t *testing.T) {
	home := newHome(t, `hotkeys: [{key: F9, playbook: stamp, inputs: {word: mine}}, {key: Alt+P, playbook: stamp}, {key: Alt+N, file: ~/none.txt}, {key: alt+space, app: x}]`)
	d, k := start(t, home)
	k.did(t, "The key alt+space cannot be used: it is bound twice")
	k.key("F9")()
	if k.did(t, "stamp: Waiting"); home.Read("Documents/ax workspace/stamps.txt") != "mine\n" {
		t.Error("the playbook did not run with its inputs")
	}
	if k.key("Alt+P")(); d.Launcher.View().Kind != "form" || k.Window().Empty() {
		t.Errorf("the launcher shows %+v", d.Launcher.View())
	}
	if k.key("Alt+N")(); !strings.Contains(d.Launcher.View().Notice, "none.txt") {
		t.Errorf("the notice is %q", d.Launcher.View().Notice)
	}
}

func TestABrokenConfigurationIsToldAndTheLauncherStillOpens(t *testing.T) {
	home := newHome(t, "opacity: many")
	_, k := start(t, home)
	k.did(t, "many")
	if k.key("Alt+Space")(); k.Window().Empty() {
		t.Error("the window is hidden")
	}
}

func TestKeysAreSpelledOneWay(t *testing.T) {
	for given, want := range map[string]string{"alt + space": "Alt+Space", "Shift+WIN+k": "Shift+Super+K", "f12": "F12", "Ctrl+/": "Ctrl+/", "K": "", "Shift+K": "", "Ctrl+": "", "": "", "Hyper+K": "", "Ctrl+ㄱ": "", "F25": ""} {
		if got, err := spelled(given); got != want || (err == nil) != (want != "") {
			t.Errorf("%q is %q, and not %q: %v", given, got, want, err)
		}
	}
}
