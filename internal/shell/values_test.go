package shell_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ax/internal/shell"
)

// In each script, § is a hole. Each prints its result with ¤ as the value.
var contexts = map[string]string{
	`printf '<%s>' §`:                                   "<¤>",
	`printf '<%s>' a§b§`:                                "<a¤b¤>",
	`printf '<%s>' "a § \§"`:                            `<a ¤ \¤>`,
	`printf '<%s>' 'a § $b\§'`:                          `<a ¤ $b\¤>`,
	`printf '<%s>' $'\t§\t'`:                            "<\t¤\t>",
	`printf '<%s>' {a,§}x`:                              "<ax><¤x>",
	`printf "<§>"`:                                      "<¤>",
	`echo §; echo -e §; echo -n "§" .`:                  "¤\n¤\n¤ .",
	`n=1; printf '<%s>' $n§ "$§"`:                       "<1¤><$¤>",
	`x=§; export y=§; printf '<%s>' "$x" "$y"`:          "<¤><¤>",
	`x=§ printenv x; echo .`:                            "¤\n.",
	`a=(§ "§"); printf '<%s>' "${a[@]}"`:                "<¤><¤>",
	`IFS=a; for x in §; do printf '<%s>' "$x"; done`:    "<¤>",
	`printf '<%s>' ${none:-§} "${none:-§}"`:             "<¤><¤>",
	`x=§ab; printf '<%s>' "${x##§}" "${x/§ab/§}"`:       "<ab><¤>",
	`x="$(printf '%s.' §)"; printf '<%s>' "$x"`:         "<¤.>",
	"printf '<%s>' \"`printf '%s.' §`\"":                "<¤.>",
	`f() { printf '<%s>' "$1"; }; f § | cat`:            "<¤>",
	`printf '<%s>' § & wait`:                            "<¤>",
	`cat <<< §; echo .`:                                 "¤\n.",
	"cat <<EOF\n§\n\\$a \\\\ §.\nEOF":                   "¤\n$a \\ ¤.",
	"cat <<'EOF'\n§\n$a \\\\ \\$ §.\nEOF":               "¤\n$a \\\\ \\$ ¤.",
	"cat <<-EOF\n\t§\t.\n\t\t§.\n\tEOF":                 "¤\t.\n¤.",
	"echo a # §\necho b":                                "a\nb",
	`case § in §x) ;; §) echo same;; esac`:              "same",
	`case other in §) echo same;; *) echo not;; esac`:   "not",
	`[ § = § ] && [[ § == § && x§ =~ ^x§$ ]] && echo y`: "y",
}

func TestAnyValueComesThroughUnchanged(t *testing.T) {
	call := newCall(t)
	check(t, os.WriteFile(filepath.Join(call.Dir, "file"), nil, 0o644)) // for a glob to find
	pieces := []string{
		"a", " ", "\t", "\n", "'", `"`, `\`, "$x", "${x}", "$(echo x)", "`echo x`", "*", "?", "[a-z]", "{a,b}", "~", "~/", ";", "&", "|",
		"#", "!", "(", ")", "-n", "-e", "=", "%s", `\n`, "EOF", "\nEOF\n", "한글", "${{ x }}", "\U000F00000\U000F0000",
	}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 4).Draw(t, "pieces"), "")
		for script, want := range contexts {
			values := make([]any, strings.Count(script, "§"))
			for i := range values {
				values[i] = text
			}
			result, err := shell.Run(t.Context(), call, request(script, values...))
			if want = strings.ReplaceAll(want, "¤", text); err != nil || result.Stdout != want {
				t.Fatalf("%s: got %+v, %v, want %q", script, result, err, want)
			}
		}
	})
}

func TestLists(t *testing.T) {
	list := []any{"a b", "", 3, []any{1}}
	for _, test := range []struct {
		script string
		value  any
		want   string
	}{
		{`printf '<%s>' §`, list, `<a b><><3><[1]>`},
		{`for x in §; do printf '<%s>' "$x"; done`, list, `<a b><><3><[1]>`},
		{`printf '<%s>' "§"`, list, `<["a b","",3,[1]]>`},
		{`x=§; echo "$x"`, list, `["a b","",3,[1]]`},
		{`set -- §; echo $#`, []any{}, "0"},
		{`set -- §; echo $#`, nil, "1"},
	} {
		if result, err := run(t, newCall(t), test.script, test.value); err != nil || result.Stdout != test.want {
			t.Errorf("%s: got %q, %v", test.script, result.Stdout, err)
		}
	}
}
