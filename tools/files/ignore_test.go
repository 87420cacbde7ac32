package files

import "testing"

func FuzzIgnore(f *testing.F) {
	f.Add("*.log\n!keep.log\n/a/**/b/\n\\#c\\ \n[!a-z]{x,y}?\r\n", "a/x/b")
	f.Fuzz(func(t *testing.T, content, path string) {
		for _, folder := range []bool{false, true} {
			(&ignoreFile{prefix: 1, rules: parseIgnore(content)}).ignores("/"+path, folder)
			if (&ignoreFile{prefix: 1, rules: parseIgnore(content + "\n!name")}).ignores("/name", folder) {
				t.Fatal("the last rule does not decide")
			}
		}
	})
}
