//go:build e2e && linux

package e2e

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"

	"ax/e2e/session"
	"ax/internal/llm/llmtest"
	"ax/ui/launcher/launchertest"
)

const desktopPlaybook = `
description: Greet somebody in a file
inputs: {name: string}
triggers: [{hotkey: Ctrl+Alt+G, with: {name: key}}]
states:
  sure: {ask: "Greet <b>${{ inputs.name }}</b>?", with: {type: bool}}
  write: {run: "echo hello ${{ inputs.name }} > greeting.txt"}
outputs: {file: greeting.txt}
`

// desktop is ax-desktop on a private display and bus, where the test stands for the panel and the notifications.
type desktop struct {
	*session.Session
	t       *testing.T
	screen  *session.Screen
	bus     *dbus.Conn
	program *exec.Cmd

	mutex    sync.Mutex
	icon     string // the bus name of the tray's icon
	notified []string
}

func TestDesktop(t *testing.T) {
	programs := t.TempDir()
	for _, pkg := range []string{"ax/cmd/ax-desktop", "ax/cmd/ax"} {
		if _, err := session.Build(programs, pkg); err != nil {
			t.Fatal(err)
		}
	}
	t.Run("launcher", func(t *testing.T) { startDesktop(t, programs).testLauncher() })
	t.Run("services", func(t *testing.T) { startDesktop(t, programs).testServices() })
	t.Run("tray", func(t *testing.T) { startDesktop(t, programs, "A-space").testTray() })
}

func startDesktop(t *testing.T, programs string, heldKeys ...string) *desktop {
	s, err := session.Start(heldKeys...)
	d := &desktop{Session: s, t: t}
	d.must(err)
	t.Cleanup(s.Close)
	d.screen, err = s.Screen()
	d.must(err)
	t.Cleanup(func() {
		if t.Failed() {
			d.shoot("failed")
			t.Log(s.Log())
		}
		d.screen.Close()
	})
	d.bus, err = dbus.Connect(s.Bus)
	d.must(err)
	t.Cleanup(func() { _ = d.bus.Close() })
	d.serve("org.kde.StatusNotifierWatcher", "/StatusNotifierWatcher", "RegisterStatusNotifierItem", func(sender dbus.Sender, _ string) *dbus.Error {
		d.mutex.Lock()
		defer d.mutex.Unlock()
		d.icon = string(sender)
		return nil
	})
	d.serve("org.freedesktop.Notifications", "/org/freedesktop/Notifications", "Notify",
		func(_ string, _ uint32, _, title, text string, _ []string, _ map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
			d.mutex.Lock()
			defer d.mutex.Unlock()
			d.notified = append(d.notified, title+" | "+text)
			return uint32(len(d.notified)), nil
		})
	model := llmtest.New(t, launchertest.Silent)
	s.Env = append(s.Env, "OLLAMA_HOST="+model.URL, "AX_SECRET_KEY="+strings.Repeat("test", 11))
	d.must(s.Write(".config/ax/config.yaml", "launcher: {theme: dark}\n"))
	d.must(s.Write(".config/ax/playbooks/greet.yaml", desktopPlaybook))
	d.must(s.Write("bin/xdg-open", "#!/bin/sh\necho \"$1\" > ~/opened\n"))
	for _, name := range []string{"ax", "ax-desktop"} {
		d.must(os.Symlink(filepath.Join(programs, name), d.bin(name)))
	}
	d.program, err = s.Launch(d.bin("ax-desktop"), "--background")
	d.must(err)
	d.menuItem("Quit ax")
	return d
}

func (d *desktop) testLauncher() {
	d.xdotool("key", "alt+space")
	d.awaitLauncher()
	d.shoot("launcher")
	d.xdotool("key", "g", "r", "e", "e", "Return", "M", "i", "n", "j", "i") // without a pause for the results, or for the form
	d.pressUntil("Return", func() bool { return d.findInMenu("Waiting: greet") != 0 })
	d.pressUntil("ctrl+1", func() bool { return d.holds("ax workspace/greeting.txt", "hello Minji\n") })
	d.pressUntil("Return", func() bool { return !d.isShown(launcherSize) })
	d.awaitFile("opened", filepath.Join(d.Home, "ax workspace/greeting.txt")+"\n")

	d.run(d.bin("ax-desktop")) // a second start shows the first, and ends
	d.awaitLauncher()
	d.run(d.bin("ax-desktop"), "--workspace")
	d.eventually("the workspace to take the focus, and the launcher to close", func() bool { return d.isShown(workspaceSize) && !d.isShown(launcherSize) })

	d.must(d.Write("office.yaml", `
states:
  office: {tool: launcher_pick, with: {prompt: "Which office?", options: [Seoul, Busan]}}
  note: {run: "echo ${{ states.office.choice }} > office.txt"}
`))
	_, err := d.Launch(d.bin("ax"), "play", "office.yaml")
	d.must(err)
	d.awaitLauncher()
	d.pressUntil("ctrl+2", func() bool { return d.holds("office.txt", "Busan\n") })
}

func (d *desktop) testTray() {
	d.awaitLauncher() // it says that the window manager has Alt+Space
	d.shoot("taken")
	d.xdotool("key", "ctrl+2")
	d.menuItem("Open the launcher (Ctrl+Shift+Space)")

	d.run(d.bin("ax"), "schedule", "add", "greet")
	d.choose("External")
	d.confirm("confirm", func() bool { return d.holds(".config/ax/config.yaml", "mode: external") })
	d.menuItem("Mode: external")
	d.xdotool("key", "ctrl+alt+g")
	d.eventually("a notification", func() bool {
		d.mutex.Lock()
		defer d.mutex.Unlock()
		return slices.Contains(d.notified, "greet: Waiting | Greet &lt;b&gt;key&lt;/b&gt;?")
	})
	d.choose("Waiting: greet")
	d.awaitLauncher()
	d.pressUntil("ctrl+1", func() bool { return d.findInMenu("Waiting: greet") == 0 })
	d.awaitFile("greeting.txt", "hello key\n")

	d.choose("Pause schedules")
	d.eventually("the schedule to pause", func() bool { return strings.Contains(d.run(d.bin("ax"), "schedule", "list"), "paused") })
	d.must(d.Write(".config/ax/playbooks/stamp.yaml", "states: {stamp: {run: echo stamped > stamp.txt}}"))
	d.run(d.bin("ax"), "config", "set", "launcher.favourites", "[stamp]")
	d.choose("▶ stamp")
	d.confirm("favourite", func() bool { return d.holds("ax workspace/stamp.txt", "stamped") })
	d.choose("Quit ax")
	d.must(d.program.Wait())
}

// confirm agrees to what the tray's menu has asked for, which any program on the bus could have.
func (d *desktop) confirm(name string, isDone func() bool) {
	d.t.Helper()
	d.awaitLauncher()
	if d.shoot(name); isDone() {
		d.t.Fatalf("%s: a click on the menu was enough", name)
	}
	d.pressUntil("ctrl+2", isDone)
}

func (d *desktop) testServices() {
	const entry = ".config/autostart/ax-desktop.desktop"
	d.run(d.bin("ax"), "tool", "snippet", "action=save", "name=sum", "keyword=;sum", "text=1200*11")
	d.must(d.Write(".config/ax/config.yaml", "launcher: {theme: dark, start_at_login: true, expand_snippets: true}\n"))
	d.awaitFile(entry, `ax-desktop" "--background"`)

	history := func() string { return d.run(d.bin("ax"), "tool", "clipboard_history") }
	d.must(d.Write("copy.txt", "회의는 3시"))
	d.repeatUntil("a copy", func() { // one that was made before the desktop watched is not recorded
		_, err := d.Launch("xclip", "-quiet", "-selection", "clipboard", "copy.txt")
		d.must(err)
	}, func() bool { return strings.Contains(history(), "회의는 3시") })
	for _, name := range []string{"ax.db", "ax.db-wal"} {
		if d.holds(".config/ax/"+name, "회의는 3시") {
			d.t.Errorf("%s holds the copy unencrypted", name)
		}
	}

	// The launcher's box stands for any program's. The sum is copied only if the keyword was replaced.
	d.xdotool("key", "alt+space")
	d.awaitLauncher()
	d.xdotool("type", ";sum")
	d.eventually("the tall row of a sum", func() bool {
		ends := d.screen.Pixels(image.Rect(800, 222, 801, 285))
		return bytes.Equal(ends[:len(ends)-4], ends[4:]) && !bytes.Equal(ends[:4], d.screen.Pixels(image.Rect(800, 211, 801, 212)))
	})
	time.Sleep(time.Second) // for the last characters
	d.shoot("snippet")
	d.pressUntil("Return", func() bool { return !d.isShown(launcherSize) })
	d.eventually("the snippet's sum on the clipboard", func() bool { return strings.Contains(history(), "13200") })

	d.run(d.bin("ax"), "config", "set", "launcher.start_at_login", "false")
	d.eventually("the entry to go", func() bool { return !d.holds(entry, "ax-desktop") })
}

func (d *desktop) must(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

func (d *desktop) eventually(what string, isSo func() bool) {
	d.t.Helper()
	launchertest.Eventually(d.t, what, isSo)
}

func (d *desktop) bin(name string) string { return filepath.Join(d.Home, "bin", name) }

func (d *desktop) run(name string, args ...string) string {
	d.t.Helper()
	output, err := d.Command(name, args...).CombinedOutput()
	if err != nil {
		d.t.Fatalf("%s %q: %v\n%s", name, args, err, output)
	}
	return string(output)
}

func (d *desktop) xdotool(args ...string) { d.t.Helper(); d.run("xdotool", args...) }

// The windows have one title, so their sizes tell them apart.
const (
	launcherSize  = "760x500"
	workspaceSize = "1200x800"
)

func (d *desktop) isShown(size string) bool {
	windows, _ := d.Command("xdotool", "search", "--onlyvisible", "--name", "^ax$", "getwindowgeometry", "%@").Output()
	return strings.Contains(string(windows), size)
}

// launcherArea is where the launcher's rows and fields are.
var launcherArea = image.Rect(430, 215, 1170, 600)

// awaitLauncher waits until it has the keyboard, and has drawn something.
func (d *desktop) awaitLauncher() {
	d.t.Helper()
	d.eventually("the launcher", func() bool {
		focused, _ := d.Command("xdotool", "getactivewindow", "getwindowgeometry").Output()
		pixels := d.screen.Pixels(launcherArea)
		return strings.Contains(string(focused), launcherSize) && !bytes.Equal(pixels[4:], pixels[:len(pixels)-4])
	})
}

// pressUntil presses a key, again if the page had yet to show what it is for.
func (d *desktop) pressUntil(key string, isDone func() bool) {
	d.t.Helper()
	d.repeatUntil(key, func() { d.xdotool("key", key) }, isDone)
}

func (d *desktop) repeatUntil(what string, do func(), isDone func() bool) {
	d.t.Helper()
	var last time.Time
	d.eventually("the effect of "+what, func() bool {
		if isDone() {
			return true
		} else if time.Since(last) > time.Second {
			do()
			last = time.Now()
		}
		return false
	})
}

func (d *desktop) holds(name, text string) bool {
	data, _ := os.ReadFile(filepath.Join(d.Home, name))
	return strings.Contains(string(data), text)
}

func (d *desktop) awaitFile(name, text string) {
	d.t.Helper()
	d.eventually(fmt.Sprintf("%q in %s", text, name), func() bool { return d.holds(name, text) })
}

func (d *desktop) shoot(name string) {
	if folder := os.Getenv("AX_E2E_SHOTS"); folder != "" {
		var picture bytes.Buffer
		d.must(png.Encode(&picture, d.screen.Picture()))
		d.must(os.WriteFile(filepath.Join(folder, "desktop-"+name+".png"), picture.Bytes(), 0o644))
	}
}

func (d *desktop) serve(name string, path dbus.ObjectPath, method string, handler any) {
	d.must(d.bus.ExportMethodTable(map[string]any{method: handler}, path, name))
	_, err := d.bus.RequestName(name, dbus.NameFlagDoNotQueue)
	d.must(err)
}

func (d *desktop) menu() dbus.BusObject {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return d.bus.Object(cmp.Or(d.icon, "no.icon.yet"), "/StatusNotifierMenu")
}

type menuLayout struct {
	ID         int32
	Properties map[string]dbus.Variant
	Children   []dbus.Variant
}

func (m menuLayout) find(label string) (id int32) {
	if text, _ := m.Properties["label"].Value().(string); strings.HasPrefix(text, label) && m.Properties["enabled"].Value() == true {
		return m.ID
	}
	for _, child := range m.Children {
		var layout menuLayout
		if id == 0 && child.Store(&layout) == nil {
			id = layout.find(label)
		}
	}
	return id
}

// findInMenu gives the id of an item of the tray's menu that can be chosen, or 0.
func (d *desktop) findInMenu(label string) int32 {
	var revision uint32
	var layout menuLayout
	_ = d.menu().Call("com.canonical.dbusmenu.GetLayout", 0, int32(0), int32(-1), []string{}).Store(&revision, &layout) // there may be no icon yet
	return layout.find(label)
}

func (d *desktop) menuItem(label string) (id int32) {
	d.t.Helper()
	d.eventually("the menu item "+label, func() bool { id = d.findInMenu(label); return id != 0 })
	return id
}

func (d *desktop) choose(label string) {
	d.t.Helper()
	d.must(d.menu().Call("com.canonical.dbusmenu.Event", dbus.FlagNoReplyExpected, d.menuItem(label), "clicked", dbus.MakeVariant(""), uint32(0)).Err)
}
