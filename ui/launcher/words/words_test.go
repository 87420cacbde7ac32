package words

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
)

func TestEveryPhraseHasItsKorean(t *testing.T) {
	said := regexp.MustCompile(`(?:[sS]ay|copyAction|oneOf|onOrOff|report)\("([^"]+)"`)
	verbs := regexp.MustCompile(`%\w`)
	phrases := 0
	for _, folder := range []string{"launcher", "tray", "desktop"} {
		paths, _ := filepath.Glob(filepath.Join("..", "..", folder, "*.go"))
		for _, path := range paths {
			source, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			for _, match := range said.FindAllStringSubmatch(string(source), -1) {
				phrases++
				if english := match[1]; korean()[english] == "" {
					t.Errorf("%s says %q, which ko.tsv lacks", path, english)
				} else if !slices.Equal(verbs.FindAllString(english, -1), verbs.FindAllString(korean()[english], -1)) {
					t.Errorf("%q is filled in otherwise than its Korean", english)
				}
			}
		}
	}
	if phrases < 100 {
		t.Fatalf("found only %d phrases", phrases)
	}
}

func TestALanguageIsChosenByItsTag(t *testing.T) {
	for tag, want := range map[string]string{"ko": "대기 중", "ko-KR": "대기 중", "kok-IN": "Waiting", "en-GB": "Waiting", "": "Waiting"} {
		if got := For(tag).Status("waiting"); got != want {
			t.Errorf("%q says %q, and not %q", tag, got, want)
		}
	}
}
