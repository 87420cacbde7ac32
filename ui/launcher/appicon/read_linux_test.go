package appicon_test

import (
	"testing"

	"ax/ui/launcher/appicon"
	"ax/ui/launcher/launchertest"
)

func TestAnIconIsFoundByItsEntry(t *testing.T) {
	home := launchertest.NewHome(t, map[string]string{
		".data/applications/mail.desktop":            "[Desktop Entry]\r\nIcon=mail\r\n",
		".data/applications/plain.desktop":           "[Desktop Entry]\nName=Plain\n",
		".data/icons/hicolor/scalable/apps/mail.svg": "<svg/>",
	}, launchertest.Silent)
	for name, want := range map[string]string{"mail": "<svg/>", "plain": "", "missing": ""} {
		if got, err := appicon.Of(home.Path(".data/applications/" + name + ".desktop")); string(got) != want || (err == nil) != (want != "") {
			t.Errorf("the icon of %s is %q: %v", name, got, err)
		}
	}
}
