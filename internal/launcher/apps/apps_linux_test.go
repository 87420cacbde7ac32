package apps_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"ax/internal/autostart"
	"ax/internal/launcher/apps"
)

func TestTheMenuIsListedAndLaunched(t *testing.T) {
	root := t.TempDir()
	entry := func(lines string) *fstest.MapFile {
		return &fstest.MapFile{Data: []byte("# made for the test\r\n[Desktop Entry]\r\nType=Application\nName=Other\nExec=true\n" + lines)}
	}
	if err := os.CopyFS(root, fstest.MapFS{
		"system/applications/edit.desktop":   entry("Name = Editor\nName[ko]=편집기\nPath=" + root + "\nExec=touch \"a b\" 100%% %U\n[Desktop Action new]\nName=New\nExec=false"),
		"system/applications/hidden.desktop": entry(""), "own/applications/hidden.desktop": entry("Hidden=true"),
		"system/applications/helper.desktop": entry("NoDisplay=true"), "system/applications/kde.desktop": entry("OnlyShowIn=KDE;"),
		"system/applications/gone.desktop": entry("TryExec=no-such-program"),
	}); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{"XDG_DATA_HOME": root + "/own", "XDG_DATA_DIRS": root + "/system", "LC_ALL": "ko_KR.UTF-8", "XDG_CURRENT_DESKTOP": "GNOME"} {
		t.Setenv(name, text)
	}
	found := apps.All(t.Context())
	if len(found) != 1 || found[0].Name != "편집기" || !slices.Contains(found[0].Aliases, "Editor") {
		t.Fatalf("found %v", found)
	}
	err := apps.Launch(t.Context(), found[0].Target)
	if made, _ := filepath.Glob(root + "/*"); err != nil || !slices.Equal(made, []string{root + "/100%", root + "/a b", root + "/own", root + "/system"}) {
		t.Errorf("it made %q: %v", made, err)
	}
}

func TestTheEntryForLoginStartsItsProgram(t *testing.T) {
	root := t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", root)
	mark := root + "/한 \"$HOME\" `x` \\s 5%"
	if err := autostart.Set(true, "touch", mark); err != nil {
		t.Fatalf("it is not set: %v", err)
	}
	launched := apps.Launch(t.Context(), root+"/autostart/ax-desktop.desktop")
	if _, err := os.Stat(mark); err != nil {
		t.Error(launched, err)
	}
	for range 2 {
		err := autostart.Set(false, "")
		if _, gone := os.Stat(root + "/autostart/ax-desktop.desktop"); err != nil || gone == nil {
			t.Errorf("it was not removed: %v", err)
		}
	}
}
