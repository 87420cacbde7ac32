package script_test

import (
	"strings"
	"testing"

	"ax/dsl/script"
)

// In these scripts § is a hole.
var code = []string{
	`eval §`, `eval "echo §"`, `eval "$(echo §)"`, `command eval §`, `trap 'rm §' EXIT`, `alias a=§`, `§`, `"§" x`, `unset §`,
	`sh -c §`, `/bin/bash -euc "echo §"`, `bash -o pipefail -c -- 'echo §'`, `"sh" '-c' §`, `zsh -lc §`,
	`sudo -u me sh -c §`, `env A=1 timeout 5 bash -c §`, `xargs -n1 sh -c 'echo §'`, `find . -exec sh -c 'rm §' \;`, `docker run image sh -c §`,
	`su me -c §`, `ssh -p 22 host ls §`, `env -S §`,
	`cmd /c dir §`, `CMD.EXE /s /C §`, `powershell -NoProfile -Command "echo §"`, `pwsh -c echo §`, `powershell -ExecutionPolicy Bypass echo §`,
	`python -c "print('§')"`, `python3.12 -uc §`, `python -X utf8 -c§`, `node -e §`, `node --eval=§`, `node -pe §`, `perl -ne 'print §'`, `perl -i -pe §`,
	`ruby -e §`, `php -r §`, `awk '{print §}' f`, `awk -F, "/§/"`, `sed "s/a/§/" f`, `sed -n -e p -e §`,
	"sh <<EOF\necho §\nEOF", "bash -s a <<'EOF'\n§\nEOF", "python - <<EOF\n§\nEOF", `sh <<< §`, "cat <<EOF | sudo sh\n§\nEOF", `echo § | bash`,
	"ssh host <<EOF\n§\nEOF", "ssh host bash <<EOF\n§\nEOF", `source <(echo §)`, `bash < <(echo §)`, `. /dev/stdin <<< §`, `echo § | powershell -Command -`,
	`echo $((§ + 1))`, `echo "$[§]"`, `((x = §))`, `let x=§`, `for ((i=0; i<§; i++)); do :; done`, `echo ${a[§]}`, `a[§]=1`, `a=([§]=1)`,
	`echo ${x:§}`, `echo ${x:0:§}`, `[[ § -gt 1 ]]`, `declare -i x=§`, `export §`, `export "A=§"`, "cat <<§\nx\n",
	`echo ${§}`, `echo @(§)`, `§() { :; }`,
}

var data = []string{
	`echo § "§" '§' $'§' a§b`, `# eval §`, `x=§`, `export A=§`, `echo eval sh -c §`, `grep python -c §`, `[ § -gt 1 ]`, `cat > § < §`,
	`sh -c 'echo "$1"' _ §`, `bash script.sh -c §`, `bash §`, `source §`, `§/bin/tool`, `A=§ sh -c 'echo "$A"'`, `sudo rm §`, `ssh § ls`,
	`python script.py -c §`, `python -c 'import sys' §`, `python -m tool -c §`, `node app.js -e §`, `perl -e 'print @ARGV' §`,
	`powershell -File a.ps1 §`, `awk -v x=§ '{print x}' §`, `awk -F§ -f p.awk §`, `sed -i s/a/b/ §`, `sed -n -e p §`,
	`echo § | python script.py`, `echo § | sh -c cat`, `echo § | xargs sh`, `echo § | awk 1`, "python -c 'input()' <<EOF\n§\nEOF", `sh < §`,
	`echo $((1+1)) § ${x:-§}`, `find § -name § -exec rm {} +`, `echo § | ssh host cat`,
}

func TestValueAsCodeIsAFault(t *testing.T) {
	for _, text := range code {
		faults := script.Check(strings.Split(text, "§"))
		if len(faults) != 1 || !strings.Contains(faults[0].Message, "env") && !strings.Contains(faults[0].Message, "syntax") {
			t.Errorf("%s: got %+v", text, faults)
		}
	}
}

func TestValueAsDataIsNot(t *testing.T) {
	for _, text := range data {
		if faults := script.Check(strings.Split(text, "§")); len(faults) > 0 {
			t.Errorf("%s: got %+v", text, faults)
		}
	}
}

func TestFaultPositions(t *testing.T) {
	for text, want := range map[string]script.Fault{
		"echo 한글 'a":             {Offset: 12, Message: "closing quote"},
		"echo §\nif a; then b §": {Part: 1, Offset: 1, Message: "fi"},
		"echo §; eval § # §":     {Part: 1, Offset: 7, Hole: true, Message: "eval would run"},
		"echo {1..§}":            {Offset: 9, Hole: true, Message: "seq"},
	} {
		faults := script.Check(strings.Split(text, "§"))
		if len(faults) != 1 || !strings.Contains(faults[0].Message, want.Message) {
			t.Fatalf("%q: got %+v", text, faults)
		}
		if want.Message = faults[0].Message; faults[0] != want {
			t.Errorf("%q: got %+v, want %+v", text, faults[0], want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range append(code, data...) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parts := strings.Split(text, "§")
		parsed, faults := script.Parse(parts)
		for _, fault := range faults {
			if fault.Offset < 0 || fault.Offset > len(parts[fault.Part]) || fault.Hole && fault.Part == len(parts)-1 {
				t.Errorf("%+v is outside the script", fault)
			}
		}
		if len(faults) == 0 {
			if _, err := parsed.Bind(make([]any, len(parts)-1)); err != nil {
				t.Error(err)
			}
		}
	})
}

func TestEndlessNestingIsRefused(t *testing.T) {
	for _, opening := range []string{"$(", "( ", "{ ", "${a:-", "if "} {
		if _, faults := script.Parse([]string{strings.Repeat(opening, 1_000_000)}); len(faults) != 1 || !strings.Contains(faults[0].Message, "levels deep") {
			t.Errorf("%s: %.200v", opening, faults)
		}
	}
}
