package shell_test

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

type outcome struct {
	Stdout string
	Status int
	Files  map[string]string
}

func fill(t *testing.T, dir string) string {
	for name, content := range map[string]string{
		"words":             "banana\napple pie\nApple\napple\ncherry\nbanana\n사과 한 개\n사과나무\na.b a+b\n",
		"table":             "kim,30,seoul\nlee,4,busan\npark,30,busan\nchoi,100,seoul,extra\n",
		"open":              "line one\nno final newline",
		"tree/top.txt":      "top\n",
		"tree/.hidden":      "",
		"tree/sub/deep.txt": "deep text\n",
		"tree/sub/deep.md":  "deep notes\n",
	} {
		path := filepath.Join(dir, name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o755))
		check(t, os.WriteFile(path, []byte(content), 0o644))
	}
	return dir
}

func filesIn(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		check(t, err)
		info, err := entry.Info()
		check(t, err)
		content, _ := os.ReadFile(filepath.Join(dir, path)) // a folder has none
		files[path] = fmt.Sprintf("%s %s", info.Mode(), content)
		return nil
	}))
	return files
}

// TestAgainstBashAndGNU runs each script twice, and compares the output, the status and the files left.
func TestAgainstBashAndGNU(t *testing.T) {
	if version, _ := exec.Command("bash", "-c", "sort --version").Output(); !strings.Contains(string(version), "GNU") {
		t.Skip("needs bash and GNU's utilities")
	}
	for _, name := range []string{"language", "utilities"} {
		scripts, err := os.ReadFile("testdata/" + name + ".txt")
		check(t, err)
		for i, script := range strings.Split(strings.TrimSpace(string(scripts)), "\n")[1:] {
			t.Run(fmt.Sprintf("%s:%d", name, i+2), func(t *testing.T) {
				bash := exec.Command("bash", "-e", "-o", "pipefail", "-c", script)
				bash.Dir, bash.Env = fill(t, t.TempDir()), append(os.Environ(), "LC_ALL=C.UTF-8")
				stdout, _ := bash.Output()
				want := outcome{strings.TrimRight(string(stdout), "\n"), bash.ProcessState.ExitCode(), filesIn(t, bash.Dir)}

				call := newCall(t)
				fill(t, call.Dir)
				result, err := run(t, call, script)
				got := outcome{result.Stdout.(string), result.ExitCode, filesIn(t, call.Dir)}
				if diff := cmp.Diff(want, got); diff != "" || strings.Contains(result.Stderr.(string), "internal error") {
					t.Errorf("%s\n%v\n-bash +ax:\n%s", script, err, diff)
				}
				if started := call.Run.(*recorder).processes; len(started) > 0 {
					t.Errorf("%s started a program", script)
				}
			})
		}
	}
}
