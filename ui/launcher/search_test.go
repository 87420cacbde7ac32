package launcher_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"net/http/httptest"
	"runtime"
	"slices"
	"strings"
	"testing"

	"ax/internal/launcher/clips"
	"ax/ui/launcher"
)

func TestAFileIsFoundByItsInitialsAndOpened(t *testing.T) {
	u := newUser(t, map[string]string{"Documents/보고서.docx": ""})
	v := u.opens("ㅂㄱㅅ", "보고서.docx")
	u.hasDone("open " + u.Path("Documents/보고서.docx"))
	if !u.isHidden() || v.Text != "" || v.Rows[0].Shape != "chip" || v.Rows[0].Title != "보고서.docx" {
		t.Errorf("the launcher is not closed and ready, with the file as a chip: %+v", v)
	}
}

func TestAnEarlierListingIsNeverLaunched(t *testing.T) {
	u := newUser(t, map[string]string{"Documents/alpha.txt": "", "Documents/omega.txt": ""})
	u.types("alpha")
	earlier := u.reads("alpha.txt")
	now := u.types("omega")
	for _, e := range []launcher.Event{{Listing: earlier.Listing}, {Listing: now.Listing, Row: 99}, {Listing: now.Listing, Action: -1}, {Listing: now.Listing, Row: -1, Action: 99}} {
		e.Do = "act"
		u.l.Handle(e)
	}
	u.hasDone()
}

func TestTheEightLatestAreChipsInTheirColours(t *testing.T) {
	files := map[string]string{"Documents/plans/x": "", "Documents/setup.lnk": ""}
	for i := range 8 {
		files[fmt.Sprintf("Documents/note%d.txt", i)] = ""
	}
	u := newUser(t, files)
	for _, name := range strings.Fields("note0.txt note1.txt note2.txt note3.txt note4.txt note5.txt note6.txt note7.txt plans setup.lnk") {
		u.opens(name, name)
	}
	var chips []string
	for _, row := range u.l.View().Rows {
		if row.Shape == "chip" {
			chips = append(chips, row.Title+" "+row.Tone)
		}
	}
	if len(chips) != 8 || !slices.Equal(chips[:3], []string{"setup.lnk blue", "plans green", "note7.txt purple"}) {
		t.Errorf("the chips are %q", chips)
	}
	if v := u.does("plans", "Remove from recent"); rowAt(v, "plans") >= 0 {
		t.Errorf("the chip is still there: %q", titles(v))
	}
}

func TestAFavouriteIsOfferedInAnEmptyBox(t *testing.T) {
	u := newUser(t, map[string]string{"Documents/budget.xlsx": ""})
	u.types("budget")
	u.does("budget.xlsx", "Add to favourites")
	if v := u.escapes(); v.Rows[0].Title != "budget.xlsx" || v.Rows[0].Group != "Favourites" {
		t.Fatalf("the rows are %+v", v.Rows)
	}
	if u.escapes(); !u.isHidden() {
		t.Error("Esc in an empty box did not close the window")
	}
}

func TestFilesAreCopiedMovedAndTrashed(t *testing.T) {
	u := newUser(t, map[string]string{"Documents/memo.txt": "words", "Documents/archive/x": "", "Documents/outbox/x": ""})
	u.types("memo")
	u.does("memo.txt", "Copy to…")
	u.opens("archive", "archive")
	u.reads("Copied to " + u.Path("Documents/archive/memo.txt"))
	u.types(u.Path("Documents/memo.txt"))
	u.does("memo.txt", "Move to…")
	if v := u.opens("~/Documents/outb", "outbox"); rowAt(v, "memo.txt") >= 0 {
		t.Errorf("the file is still listed where it was: %q", titles(v))
	}
	if u.Read("Documents/memo.txt") != "" || u.Read("Documents/archive/memo.txt") != "words" || u.Read("Documents/outbox/memo.txt") != "words" {
		t.Fatalf("the files are not where they should be: %s", u.l.View().Notice)
	}
	if runtime.GOOS == "linux" { // elsewhere the trash is the real one
		u.types("~/Documents/outbox/memo")
		if v := u.does("memo.txt", "Move to the trash"); u.Read("Documents/outbox/memo.txt") != "" || u.Read(".data/Trash/files/memo.txt") != "words" {
			t.Errorf("the file is not in the trash: %s", v.Notice)
		}
	}
}

func TestASumIsShownLargeAndCopied(t *testing.T) {
	u := newUser(t, nil)
	u.types("1200*1.1")
	if v := u.does("1,320", "Large type"); v.Kind != "large" || v.Text != "1,320" || u.desk.Window().Dx() != 1440 {
		t.Errorf("the window is %v, with %+v", u.desk.Window(), v)
	}
	if u.escapes(); u.desk.Window().Dx() != launcher.Width {
		t.Errorf("the window stayed %v", u.desk.Window())
	}
	u.does("1,320", "")
	u.hasDone("copy 1320")
}

func TestWebSearchObeysTheMode(t *testing.T) {
	u := newUser(t, nil)
	if v := u.types("salary of kim"); len(v.Rows) != 1 || v.Rows[0].Tag != "Ask ax" {
		t.Errorf("internal mode offers %+v", v.Rows)
	}
	u.Write(config, "mode: external\n")
	if err := u.l.Refresh(); err != nil {
		t.Fatal(err)
	}
	if v := u.types("salary"); v.Rows[len(v.Rows)-1].Tag != "Search Google" {
		t.Errorf("external mode offers %+v", v.Rows)
	}
	u.opens("g a&b", "a&b")
	if deeds := u.desk.Deeds(); len(deeds) != 1 || !strings.HasSuffix(deeds[0], "?q=a%26b") {
		t.Errorf("the desk did %q", deeds)
	}
}

func TestSettingsAreStoredAndTakeEffect(t *testing.T) {
	u := newUser(t, nil)
	if top := u.desk.Window().Min; top != image.Pt(420, 125) || u.l.View().Look.Opacity != 96 {
		t.Errorf("by default the window is at %v, and looks %+v", top, u.l.View().Look)
	}
	u.opens("settings", "Settings")
	for _, change := range [][2]string{{"Theme", "Nord"}, {"Position", "Bottom"}, {"Opacity", "80%"}, {"Widgets", "Pomodoro"}, {"Language", "한국어"}} {
		u.does(change[0], "")
		u.does(change[1], "")
		u.escapes()
	}
	u.escapes()
	u.escapes()
	v := u.reads("25:00")
	if v.Look.Theme != "nord" || v.Look.Opacity != 80 || v.Prompt != "검색, 플레이북 실행, 무엇이든 요청" || u.desk.Window().Max.Y != 976 {
		t.Errorf("the window is at %v, with %+v", u.desk.Window(), v)
	}
	if !strings.Contains(u.Read(config), "theme: nord") {
		t.Errorf("the configuration is:\n%s", u.Read(config))
	}
}

func TestClipsAreSearchedAndCopiedAgain(t *testing.T) {
	u := newUser(t, nil)
	var picture bytes.Buffer
	history, err := u.App.Clips()
	if err != nil || png.Encode(&picture, image.NewGray(image.Rect(0, 0, 30, 20))) != nil {
		t.Fatal(err)
	}
	for _, content := range []clips.Content{{Text: "first\nsecond line"}, {PNG: picture.Bytes()}, {Text: "other"}} {
		if err := history.Add(content); err != nil {
			t.Fatal(err)
		}
	}
	u.opens("clip", "Clipboard history")
	u.opens("second", "first second line")
	u.opens("clip", "Clipboard history")
	u.does("other", "Delete")
	if v := u.l.View(); len(v.Rows) != 2 || v.Rows[0].Image == "" {
		t.Errorf("the rows are %+v", v.Rows)
	}
	u.does("Image, 30 × 20", "")
	u.hasDone("copy first\nsecond line", fmt.Sprint("copy ", picture.Len(), " bytes"))
}

func TestASnippetIsNeverLostToAnEdit(t *testing.T) {
	u := newUser(t, nil)
	u.opens("snip", "Snippets")
	for _, name := range []string{"address", "greeting"} {
		u.does("New snippet", "")
		u.submits(map[string]string{"Name": name, "Keyword": ";" + name[:2], "Text": name + "\ntext"})
	}
	u.does("greeting", "Edit")
	for _, clash := range []map[string]string{{"Name": "address"}, {"Name": "hello", "Keyword": ";ad"}} {
		if v := u.submits(clash); v.Kind != "form" || v.Notice == "" {
			t.Fatalf("%v was taken: %+v", clash, v)
		}
	}
	if v := u.submits(map[string]string{"Keyword": ";gr"}); !slices.Equal(titles(v), []string{"address", "hello", "New snippet"}) {
		t.Fatalf("the snippets are %q: %s", titles(v), v.Notice)
	}
	u.does("hello", "")
	u.hasDone("copy greeting\ntext")
}

func TestANoteOutlastsALossOfFocus(t *testing.T) {
	u := newUser(t, map[string]string{config: "launcher: {widgets: [note]}"})
	u.awaits("the widget", func(v launcher.View) bool { return len(v.Widgets[0].Actions) > 0 })
	u.l.Handle(launcher.Event{Do: "widget", Name: "note"})
	u.types("call Minji")
	u.l.Blur()
	u.l.Show()
	u.does("Save this note", "")
	u.escapes()
	u.awaits("the note in its widget", func(v launcher.View) bool { return slices.Contains(v.Widgets[0].Lines, "call Minji") })
}

func TestANoteOutlastsWhatIsOpenedOverIt(t *testing.T) {
	u := newUser(t, map[string]string{playbooks + "quick.yaml": "states: {a: {run: echo finished}}"})
	u.opens("notes", "Quick notes")
	u.types("call Minji")
	u.l.ShowSettings()
	if err := u.l.Ask("quick"); err != nil {
		t.Fatal(err)
	}
	u.does("", "Copy the result")
	if u.l.Show(); u.l.View().Text != "call Minji" {
		t.Errorf("the launcher shows %+v", u.l.View())
	}
}

func TestTheKeyThatTookTheFocusAwayDoesNotOpenTheWindowAgain(t *testing.T) {
	u := newUser(t, nil)
	u.l.Blur()
	if u.l.Toggle(); !u.isHidden() {
		t.Error("the window came back")
	}
	if u.l.Toggle(); u.isHidden() {
		t.Error("the next press did not open it")
	}
}

func TestTheSiteAnswersOnlyUnderItsSecretPath(t *testing.T) {
	u := newUser(t, nil)
	path, site := u.l.Site()
	for target, want := range map[string]int{path + "event": http.StatusOK, "/event": http.StatusNotFound, "/wails/runtime": http.StatusNotFound} {
		answer := httptest.NewRecorder()
		site.ServeHTTP(answer, httptest.NewRequest(http.MethodPost, target, strings.NewReader(`{"do": "type", "text": "`+target+`"}`)))
		if answer.Code != want {
			t.Errorf("%s gave %d, and not %d", target, answer.Code, want)
		}
	}
	if text := u.l.View().Text; text != path+"event" {
		t.Errorf("the box holds %q", text)
	}
}
