package process

import "testing"

func TestBatchCommandLine(t *testing.T) {
	line, err := batchCommandLine(`C:\my tools\npm.cmd`, []string{"run", "a&b", "", "한 글", `C:\a b\`, "x=1", "^!"})
	want := `cmd.exe /d /v:off /s /c ""C:\my tools\npm.cmd" run "a&b" "" "한 글" "C:\a b\\" "x=1" "^!""`
	if err != nil || line != want {
		t.Errorf("got %s, %v", line, err)
	}
	for _, arg := range []string{`a"b`, "%PATH%", "a\nb"} {
		if _, err := batchCommandLine("a.bat", []string{arg}); err == nil {
			t.Errorf("%q was let through", arg)
		}
	}
	for path, want := range map[string]bool{"a.CMD": true, "a.bat. .": true, "cmd.exe": false} {
		if isBatch(path) != want {
			t.Errorf("isBatch(%q) is not %v", path, want)
		}
	}
}

func TestCmdCommandLine(t *testing.T) {
	for want, args := range map[string][]string{
		`cmd.exe /s /c "type "a b""`:       {"/c", `type "a b"`},
		`cmd.exe /d /s /c ""a b.cmd" "c""`: {"/d", "/C", `"a b.cmd" "c"`},
	} {
		if got := cmdCommandLine(args); got != want {
			t.Errorf("%q: got %s", args, got)
		}
	}
	for _, args := range [][]string{nil, {"/c", `C:\my tools\a.exe`}, {"/c", "type", "a b"}, {"/c", "find", "/c", `"a"`}} {
		if got := cmdCommandLine(args); got != "" {
			t.Errorf("%q: got %s, want the usual quoting", args, got)
		}
	}
}
