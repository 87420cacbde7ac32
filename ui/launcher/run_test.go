package launcher_test

import (
	"slices"
	"strings"
	"testing"

	"ax/internal/launcher/channel"
	"ax/internal/launcher/finder"
	"ax/internal/llm/llmtest"
	"ax/ui/launcher"
	"ax/ui/launcher/launchertest"
)

const greet = `
inputs:
  name: string
  copies: {type: int, default: 2}
  source: {type: path, optional: true}
states:
  write:
    tool: file_write
    with: {path: "${{ inputs.name }}", content: "${{ inputs.copies }} from ${{ inputs.source ?? 'nowhere' }}"}
outputs:
  file: ${{ inputs.name }}
`

func TestAPlaybookIsFilledInRunAndItsResultOpened(t *testing.T) {
	u := newUser(t, map[string]string{playbooks + "greet.yaml": greet, "Documents/names.csv": ""})
	u.opens("greet", "greet")
	v := u.submits(map[string]string{"name": " ", "copies": "many"})
	if v.Fields[0].Problem == "" || !strings.Contains(v.Fields[1].Problem, "many") || v.Fields[2].Problem != "" {
		t.Fatalf("the fields are %+v", v.Fields)
	}
	u.l.Blur() // to copy something from a file, which a hotkey opens
	if err := u.l.Launch(finder.PathItem(u.Path("Documents/names.csv"), false)); err != nil {
		t.Fatal(err)
	}
	u.l.Show()
	u.l.Handle(launcher.Event{Do: "browse", Name: "source", Values: map[string]string{"name": "인사.txt", "copies": "3"}})
	u.opens("~/Documents/names", "names.csv")
	u.submits(nil)
	u.reads("Succeeded")
	if got := u.Read(workspace + "인사.txt"); got != "3 from "+u.Path("Documents/names.csv") {
		t.Errorf("the playbook wrote %q", got)
	}
	u.does("인사.txt", "")
	u.hasDone("open "+u.Path("Documents/names.csv"), "open "+u.Path(workspace+"인사.txt"))
}

func TestEnterNeverRunsAResult(t *testing.T) {
	u := newUser(t, map[string]string{playbooks + "greet.yaml": greet})
	u.opens("greet", "greet")
	u.submits(map[string]string{"name": "report.bat"})
	if v := u.reads("Succeeded"); v.Rows[0].Actions[0].Label != "Show in its folder" {
		t.Errorf("the result is offered as %+v", v.Rows)
	}
}

func TestAQuestionWaitsUnchosenAndIsAnswered(t *testing.T) {
	u := newUser(t, map[string]string{playbooks + "order.yaml": `
states:
  size: {ask: "How many?", with: {options: [21, 1, 2]}}
  name: {ask: "For whom?"}
  tell: {run: "echo ${{ states.size.answer }} for ${{ states.name.answer }}"}
`})
	u.opens("order", "order")
	if v := u.reads("How many?"); v.Selected != -1 || len(v.Rows) != 3 {
		t.Fatalf("the question is %+v", v)
	}
	u.l.Blur()
	u.l.Show()
	if v := u.types("2"); !slices.Equal(titles(v), []string{"2", "21"}) {
		t.Fatalf("typing 2 offers %q", titles(v))
	}
	u.does("2", "")
	u.reads("Type an answer")
	u.opens("민지", "민지")
	u.does("", "Copy the result")
	u.hasDone("copy 2 for 민지")
}

func TestFailuresAreShownAndAFailedRunResumed(t *testing.T) {
	u := newUser(t, map[string]string{playbooks + "broken.yaml": "states: {a: {rnu: x}}", playbooks + "read.yaml": "states: {read: {tool: file_read, with: {path: late.txt}}}"})
	if v := u.opens("broken", "broken"); !strings.Contains(v.Notice, "rnu") || u.isHidden() {
		t.Errorf("the notice is %q", v.Notice)
	}
	u.opens("read", "read")
	u.reads("Failed")
	u.Write(workspace+"late.txt", "here")
	u.does("Resume", "")
	u.reads("Succeeded")
}

func TestAWaitingRunIsStopped(t *testing.T) {
	u := newUser(t, map[string]string{playbooks + "wait.yaml": `states: {a: {ask: "Well?"}}`})
	u.opens("wait", "wait")
	u.reads("Waiting")
	u.does("", "Stop")
	u.reads("Cancelled")
}

func TestFreeTextGoesToTheAgentWhichAsksFirst(t *testing.T) {
	u := userOf(t, launchertest.NewHome(t, nil, func(r llmtest.Request) llmtest.Reply {
		if r.Last().Role == "user" && strings.Contains(r.Last().Text, "jot") {
			return llmtest.Calling("file_write", `{"path": "idea.txt", "content": "an idea\n"}`)
		}
		return llmtest.Reply{Text: "It is in **idea.txt**."}
	}))
	u.types("jot down an idea")
	u.does("", "Ask ax")
	if v := u.reads("Allow once"); v.Selected != -1 || u.Read(workspace+"idea.txt") != "" {
		t.Fatalf("the approval is %+v", v)
	}
	u.escapes()
	u.does("jot down an idea", "") // from the rows of the empty box
	u.does("Allow once", "")
	u.awaits("the file", func(v launcher.View) bool { return rowAt(v, "idea.txt") >= 0 && !v.Busy })
	u.does("", "Continue in the workspace")
	launchertest.Eventually(t, "the workspace", func() bool {
		return slices.ContainsFunc(u.desk.Deeds(), func(deed string) bool { return strings.HasPrefix(deed, "workspace chat") })
	})
	if got := u.Read(workspace + "idea.txt"); got != "an idea\n" {
		t.Errorf("the agent wrote %q", got)
	}
}

func TestSlashCommandsAreCompletedAndObeyed(t *testing.T) {
	u := newUser(t, nil)
	u.types("/them")
	if v := u.does("/theme", "Complete"); v.Text != "/theme " {
		t.Fatalf("the box holds %q", v.Text)
	}
	u.types("/theme sepia")
	u.does("sepia", "Run")
	u.awaits("the theme", func(v launcher.View) bool { return v.Look.Theme == "sepia" })
}

func TestAPlaybookHasTheUserPick(t *testing.T) {
	u := newUser(t, nil)
	u.l.Hide()
	for want, act := range map[int]func(){2: func() { u.opens("ㅂㅅ", "부산") }, -1: func() { u.escapes() }} {
		picked := make(chan int)
		go func() {
			at, _ := u.l.Tools().Pick(t.Context(), channel.Pick{Prompt: "Which office?", Options: []string{"서울", "대전", "부산"}})
			picked <- at
		}()
		u.reads("대전")
		launchertest.Eventually(t, "the window", func() bool { return !u.isHidden() })
		act()
		if got := <-picked; got != want || !u.isHidden() {
			t.Errorf("the pick is %d and not %d, and the window %v", got, want, u.desk.Window())
		}
	}
}
