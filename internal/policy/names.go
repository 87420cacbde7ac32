package policy

import (
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// key is the form in which absolute paths are compared: one for all the spellings that the OS takes as the same file.
func (p *Policy) key(path string) string {
	if p.OS == "windows" {
		path = strings.ReplaceAll(path, `\`, "/")
		// Windows drops a name's last dots and spaces, and reads what follows a colon as a stream of the same file.
		if strings.Contains(path[min(2, len(path)):], ":") || strings.Contains(path+"/", "./") || strings.Contains(path+"/", " /") {
			names := strings.Split(path, "/")
			for i := 1; i < len(names); i++ {
				name, _, _ := strings.Cut(names[i], ":")
				names[i] = strings.TrimRight(name, ". ")
			}
			path = strings.Join(names, "/")
		}
	}
	return p.fold(strings.TrimSuffix(filepath.ToSlash(p.original(path)), "/"))
}

func (p *Policy) fold(text string) string {
	if text = norm.NFC.String(text); p.OS == "windows" || p.OS == "darwin" {
		return strings.ToLower(strings.ToUpper(text)) // by way of upper case, since ſ is an s there
	}
	return text
}

// below returns the part of a key that follows a folder's, which is empty for the folder itself.
func below(folder, key string) (rel string, isUnder bool) {
	rel, isUnder = strings.CutPrefix(key, folder)
	if !isUnder || rel == "" {
		return "", isUnder
	}
	return rel[1:], rel[0] == '/'
}

func isUnderAny(folders []string, key string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		_, isUnder := below(folder, key)
		return isUnder
	})
}

// isRemote reports, by text alone, whether Windows would read a path as another host's or as a device's.
func isRemote(os, path string) bool {
	if os != "windows" {
		return false
	}
	path = strings.ReplaceAll(path, `\`, "/")
	host, isUNC := strings.CutPrefix(path, "//")
	return isUNC && strings.Index(host, "/") > 0 || strings.HasPrefix(path, "/??/")
}

// isDevice reports, by text alone, whether Windows would read a path as anything but a plain file's name.
func isDevice(os, path string) bool {
	if os != "windows" {
		return false
	}
	path = strings.ToUpper(strings.ReplaceAll(path, `\`, "/"))
	if strings.HasPrefix(path, "//./") || strings.Contains(path, "?") {
		return true
	}
	if len(path) > 2 && path[1:3] == ":/" {
		path = path[3:]
	}
	for name := range strings.SplitSeq(path, "/") {
		stem, _, _ := strings.Cut(name, ".")
		stem = strings.TrimRight(stem, " ")
		isPort := (strings.HasPrefix(stem, "COM") || strings.HasPrefix(stem, "LPT")) && len([]rune(stem)) == 4 && strings.ContainsAny(stem[3:], "123456789¹²³")
		if isPort || strings.Contains(name, ":") || slices.Contains([]string{"CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"}, stem) {
			return true
		}
	}
	return false
}

// hasFolder reports whether a key has a part called name, in any case.
func hasFolder(key, name string) bool {
	for part := range strings.SplitSeq(key, "/") {
		if strings.EqualFold(part, name) {
			return true
		}
	}
	return false
}

func isYAML(key string) bool {
	extension := filepath.Ext(key)
	return strings.EqualFold(extension, ".yaml") || strings.EqualFold(extension, ".yml")
}

// programName is what a command is called, wherever it is kept and however Windows spells it.
func programName(word string) string {
	name := strings.ToLower(word[strings.LastIndexAny(word, `/\`)+1:])
	if extension := filepath.Ext(name); slices.Contains([]string{".exe", ".com", ".cmd", ".bat"}, extension) {
		return strings.TrimSuffix(name, extension)
	}
	return name
}
