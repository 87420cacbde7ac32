package tray_test

import (
	"bytes"
	"fmt"
	"image/png"
	"slices"
	"strings"
	"testing"

	"ax/internal/config"
	"ax/internal/launcher/finder"
	"ax/internal/store"
	"ax/ui/tray"
)

// desk notes what was chosen last.
type desk struct{ did string }

func (d *desk) ShowLauncher()              { d.did = "launcher" }
func (d *desk) ShowWorkspace(page string)  { d.did = "workspace " + page }
func (d *desk) ShowRun(id string)          { d.did = "run " + id }
func (d *desk) ShowSettings()              { d.did = "settings" }
func (d *desk) Launch(item finder.Item)    { d.did = "launch " + item.Target }
func (d *desk) PauseSchedules(paused bool) { d.did = fmt.Sprint("pause ", paused) }
func (d *desk) SetMode(mode string)        { d.did = "mode " + mode }
func (d *desk) Quit()                      { d.did = "quit" }

// lines chooses every item, and gives each with what it did.
func (d *desk) lines(items []tray.Item) (lines []string) {
	for _, item := range items {
		if d.did = ""; item.Do != nil {
			item.Do()
		}
		lines = append(lines, item.Label+map[bool]string{true: " ✓"}[item.Checked]+" > "+d.did)
		lines = append(lines, d.lines(item.Items)...)
	}
	return lines
}

func TestTheUsualMenu(t *testing.T) {
	d := new(desk)
	menu := tray.Build(tray.State{
		Layout: config.Tray{}.WithDefaults().Menu, Hotkey: "Alt+Space", Schedules: 2, Paused: 1,
		Runs:       []store.Run{{ID: "1", Status: "running", Playbook: "backup"}, {ID: "2", Status: "waiting", Playbook: "mail", NeedsPerson: true, Note: "Send\nit?\x00"}},
		Favourites: []finder.Item{{Kind: finder.File, Title: "a.txt"}, {Kind: finder.Playbook, Title: "weekly", Target: "weekly"}},
	}, d)
	want := `Open the launcher (Alt+Space) > launcher
Open the workspace > workspace 
 > 
Waiting: mail — Send it? > run 2
Running: backup > run 1
▶ weekly > launch weekly
 > 
Pause schedules > pause true
Mode: internal > 
Internal: nothing leaves the company's network ✓ > mode internal
External: the web and cloud models too > mode external
Settings > settings
 > 
Quit ax > quit`
	if got := strings.Join(d.lines(menu.Items), "\n"); got != want || menu.Badge != tray.Waiting || menu.Tooltip != "ax: 1 waiting for you" {
		t.Errorf("the menu is %q, badge %d:\n%s", menu.Tooltip, menu.Badge, got)
	}
}

func TestAMenuOfTheUsersOwnUnderAnAdministrator(t *testing.T) {
	d := new(desk)
	state := tray.State{Layout: strings.Fields("separator schedules separator runs separator mode separator"), Words: "ko", Schedules: 1, Paused: 1, ModePinned: true}
	lines := d.lines(tray.Build(state, d).Items)
	if len(lines) != 6 || lines[0] != "예약 실행 일시 중지 ✓ > pause false" || slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, "> mode") }) {
		t.Errorf("the menu is %q", lines)
	}
}

func TestManyRunsLeadToTheWorkspace(t *testing.T) {
	d := new(desk)
	menu := tray.Build(tray.State{Layout: []string{"runs"}, Runs: slices.Repeat([]store.Run{{Status: "running"}}, 30)}, d)
	if lines := d.lines(menu.Items); len(lines) != 9 || lines[8] != "22 more… > workspace runs" || menu.Badge != tray.Running {
		t.Errorf("the menu is %q", lines)
	}
}

func TestEachBadgeHasItsOwnIcon(t *testing.T) {
	resting, running, waiting := tray.Icon(32, tray.Resting, false), tray.Icon(32, tray.Running, false), tray.Icon(32, tray.Waiting, false)
	if size, err := png.DecodeConfig(bytes.NewReader(resting)); err != nil || size.Width != 32 || bytes.Equal(resting, running) || bytes.Equal(running, waiting) {
		t.Errorf("the icons are alike, or of %+v: %v", size, err)
	}
}
