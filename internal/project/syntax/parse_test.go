package syntax

import "testing"

func FuzzParsers(f *testing.F) {
	for _, seed := range []string{"@echo off\r\nif a==b (\r\ngoto :x\r\n)\r\n:x", `{"a": [1]}`, "a: &a [1]\n---\nb: *a", "<?xml version='1.0' encoding='euc-kr'?><a/>", "[a]\nb = 1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		for _, name := range []string{"a.json", "a.jsonl", "a.yaml", "a.xml", "a.toml", "a.go", "a.sh", "a.bat"} {
			if err := Parser(name)(content); err != nil && err.Error() == "" {
				t.Errorf("%s is refused with no reason", name)
			}
		}
	})
}
