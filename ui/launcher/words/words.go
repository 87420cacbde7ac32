// Package words is what the launcher and the tray say, in English and Korean.
package words

import (
	_ "embed"
	"fmt"
	"strings"
	"sync"
)

// Language is "en" or "ko".
type Language string

// For gives the language of a tag such as ko-KR.
func For(tag string) Language {
	if tag = strings.ToLower(tag); tag == "ko" || strings.HasPrefix(tag, "ko-") {
		return "ko"
	}
	return "en"
}

//go:embed ko.tsv
var koreanTable string

var korean = sync.OnceValue(func() map[string]string {
	phrases := map[string]string{}
	for line := range strings.Lines(koreanTable) {
		english, translated, _ := strings.Cut(strings.TrimSpace(line), "\t")
		phrases[english] = translated
	}
	return phrases
})

// Say translates a phrase, and fills it in as [fmt.Sprintf] does. One with no translation stays English.
func (l Language) Say(english string, args ...any) string {
	phrase := english
	if l == "ko" && korean()[english] != "" {
		phrase = korean()[english]
	}
	if len(args) == 0 {
		return phrase
	}
	return fmt.Sprintf(phrase, args...)
}

// Status words the status of a run.
func (l Language) Status(status string) string {
	if status == "" {
		return ""
	}
	return l.Say(strings.ToUpper(status[:1]) + status[1:])
}
