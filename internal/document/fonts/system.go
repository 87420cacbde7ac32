package fonts

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Class is a style of letters.
type Class uint8

// The classes.
const (
	Sans Class = iota
	Serif
	Mono
)

// family names two files in lower case, each with the PostScript name of a collection's member after #.
type family struct{ regular, bold string }

// In order of preference: Windows, macOS, Linux.
var (
	koreanFamilies = [...][]family{
		Sans: {
			{"malgun.ttf", "malgunbd.ttf"},
			{"applesdgothicneo.ttc#AppleSDGothicNeo-Regular", "applesdgothicneo.ttc#AppleSDGothicNeo-Bold"},
			{"nanumbarungothic.ttf", "nanumbarungothicbold.ttf"},
			{"nanumgothic.ttf", "nanumgothicbold.ttf"},
			{"nanumgothic-regular.ttf", "nanumgothic-bold.ttf"},
			{"notosanscjk-regular.ttc#NotoSansCJKkr-Regular", "notosanscjk-bold.ttc#NotoSansCJKkr-Bold"},
			{"notosanscjkkr-regular.otf", "notosanscjkkr-bold.otf"},
			{"notosanskr-regular.otf", "notosanskr-bold.otf"},
			{"notosanskr-regular.ttf", "notosanskr-bold.ttf"},
			{regular: "gulim.ttc"}, {regular: "applegothic.ttf"}, {"undotum.ttf", "undotumbold.ttf"},
		},
		Serif: {
			{regular: "batang.ttc"}, {regular: "applemyungjo.ttf"},
			{"nanummyeongjo.ttf", "nanummyeongjobold.ttf"},
			{"notoserifcjk-regular.ttc#NotoSerifCJKkr-Regular", "notoserifcjk-bold.ttc#NotoSerifCJKkr-Bold"},
		},
		Mono: nil,
	}
	latinFamilies = [...][]family{
		Sans: {
			{"segoeui.ttf", "segoeuib.ttf"}, {"arial.ttf", "arialbd.ttf"}, {"arial.ttf", "arial bold.ttf"},
			{"notosans-regular.ttf", "notosans-bold.ttf"}, {"liberationsans-regular.ttf", "liberationsans-bold.ttf"}, {"dejavusans.ttf", "dejavusans-bold.ttf"},
		},
		Serif: {
			{"cambria.ttc", "cambriab.ttf"}, {"times new roman.ttf", "times new roman bold.ttf"},
			{"notoserif-regular.ttf", "notoserif-bold.ttf"}, {"liberationserif-regular.ttf", "liberationserif-bold.ttf"}, {"dejavuserif.ttf", "dejavuserif-bold.ttf"},
		},
		Mono: {
			{"consola.ttf", "consolab.ttf"}, {"menlo.ttc#Menlo-Regular", "menlo.ttc#Menlo-Bold"},
			{"dejavusansmono.ttf", "dejavusansmono-bold.ttf"}, {"liberationmono-regular.ttf", "liberationmono-bold.ttf"}, {"nanumgothiccoding.ttf", "nanumgothiccodingbold.ttf"},
		},
	}
	// For symbols, emoji, Chinese and Japanese.
	otherFamilies = []family{
		{regular: "seguisym.ttf"}, {regular: "seguiemj.ttf"}, {"msyh.ttc", "msyhbd.ttc"}, {"yugothr.ttc", "yugothb.ttc"},
		{regular: "apple symbols.ttf"}, {regular: "arial unicode.ttf"},
		{regular: "notosanssymbols-regular.ttf"}, {regular: "notosanssymbols2-regular.ttf"}, {regular: "notoemoji-regular.ttf"}, {regular: "symbola_hint.ttf"},
	}
)

// variable lists font files, as PATH lists folders, to try before the system's for all text but code.
const variable = "AX_FONTS"

func chosen() []string { return filepath.SplitList(os.Getenv(variable)) }

func (s *Set) families(class Class) []family {
	var own []family
	for _, path := range chosen() {
		own = append(own, family{regular: path})
	}
	first, second := &latinFamilies, &koreanFamilies
	if s.korean {
		first, second = second, first
	}
	if class == Mono {
		own = slices.Concat(latinFamilies[Mono], own)
	}
	return slices.Concat(own, first[class], second[class], first[Sans], second[Sans], otherFamilies)
}

// installed gives the path of each font file by its name in lower case, and of each chosen one by itself.
func installed() map[string]string {
	paths := map[string]string{}
	for _, folder := range folders() {
		// A folder that is missing or closed has no fonts.
		_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				paths[strings.ToLower(entry.Name())] = path
			}
			return nil
		})
	}
	for _, name := range chosen() {
		path, _, _ := strings.Cut(name, "#")
		paths[path] = path
	}
	return paths
}

func folders() []string {
	home, _ := os.UserHomeDir()
	switch runtime.GOOS {
	case "windows":
		return []string{filepath.Join(os.Getenv("LOCALAPPDATA"), "Microsoft", "Windows", "Fonts"), filepath.Join(os.Getenv("SystemRoot"), "Fonts")}
	case "darwin":
		return []string{filepath.Join(home, "Library", "Fonts"), "/Library/Fonts", "/System/Library/Fonts"}
	}
	return []string{filepath.Join(home, ".fonts"), filepath.Join(home, ".local", "share", "fonts"), "/usr/local/share/fonts", "/usr/share/fonts"}
}
