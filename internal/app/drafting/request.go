// Package drafting holds the nodes of the playbook commands/new, which makes a playbook from words.
//
// A strong model writes the YAML itself, from a guide. For a small one, all that can be is
// read from the request, the model answers what is left from lists, and a node writes the YAML.
package drafting

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"ax/tools"
)

// longestRequest is in bytes.
const longestRequest = 8000

const (
	tableFormats    = "csv tsv xlsx json jsonl"
	documentFormats = "docx pdf html pptx md txt"
	otherFormats    = "hwpx xlsm log zip gz png svg jpg jpeg gif xml yaml yml ini sqlite db py sh ps1 bat"
)

func hasFormat(file, formats string) bool {
	return slices.Contains(strings.Fields(formats), format(file))
}

func format(file string) string { return strings.ToLower(strings.TrimPrefix(path.Ext(file), ".")) }

// place is a file or a folder that a request names.
type place struct {
	path             string
	at               int
	isFolder, exists bool
	isMarked         bool // a word such as "into" points at it
}

// request is what can be read from the words without a model.
type request struct {
	Timing
	words   string // Task without the things that it names
	sources []place
	target  place  // its path is empty if there is none
	glob    string // such as *.pdf
	urls    []string
	emails  []string
	quotes  []string
}

func readRequest(call *tools.Call, text string) *request {
	text = strings.TrimSpace(norm.NFC.String(text))
	r := &request{Timing: ReadTiming(text)}
	r.Task = pattern(`^(?:please )?(?:make|create|write|draft)(?: me)? an? (?:new )?playbook(?: that| which| to|:)? `).ReplaceAllString(r.Task, "")
	r.Task = pattern(`(^|\s)@(\S)`).ReplaceAllString(r.Task, "$1$2")
	r.words = r.Task
	var places []place
	name := func(written string, start, end int, isFolder bool) bool {
		p := place{path: strings.ReplaceAll(written, `\`, "/"), at: start, isFolder: isFolder}
		if !strings.HasPrefix(p.path, "//") { // looking would contact the host
			info, err := call.Stat(p.path)
			p.exists, p.isFolder = err == nil, isFolder || err == nil && info.IsDir()
		}
		p.isFolder = p.isFolder || strings.HasSuffix(p.path, "/")
		if !p.exists && !p.isFolder && !hasFormat(p.path, tableFormats+" "+documentFormats+" "+otherFormats) {
			return false
		}
		p.isMarked = pattern(`\b(?:to|into|as|write|create|make|save)(?: (?:an?|the|new|file|folder|called|named))* $`).MatchString(r.Task[:start]) ||
			pattern(`^["'”’]?(?: ?파일| ?폴더)?(?:으로|로|에(?:$| [^있]))`).MatchString(r.Task[end:])
		if base := path.Base(p.path); strings.Contains(base, "*") {
			if r.glob != "" && r.glob != base {
				return false // a second pattern stays among the words, unread
			}
			r.glob, p.path, p.isFolder, p.exists, p.isMarked = base, path.Dir(p.path), true, true, false
		}
		if p.path = path.Clean(p.path); strings.HasPrefix(written, `\\`) || strings.HasPrefix(written, "//") {
			p.path = "/" + p.path
		}
		if p.path != "." && !slices.ContainsFunc(places, func(other place) bool { return other.path == p.path }) {
			places = append(places, p)
		}
		return true
	}
	collect := func(list *[]string) func(string, int, int) bool {
		return func(found string, _, _ int) bool { *list = append(*list, found); return true }
	}
	r.take(`(https?://[!#-&(-~]*[\w/=#-])`, collect(&r.urls))
	r.take(`([\w.+-]+@[\w-]+(?:\.[\w-]+)+)`, collect(&r.emails))
	r.take(`"([^"\n]+)"|“([^”\n]+)”|‘([^’\n]+)’|\B'([^'\n]+)'`, func(quoted string, start, end int) bool {
		return name(quoted, start-1, end, false) || collect(&r.quotes)(quoted, start, end)
	})
	const letters = `\pL\pN_*~./\\-`
	r.take(`((?:\b[a-z]:)?[`+letters+`]*[\pL\pN_*]\.[a-z][a-z0-9]{0,5})\b`, func(file string, start, end int) bool { return name(file, start, end, false) })
	r.take(`((?:\b[a-z]:)?[`+letters+`]+[/\\])(?:[\s,.]|$|에|로|를|을|의|으로|안)|\b(?:folder|directory) (?:called |named )([`+letters+`]*[\pL\pN])|([`+letters+`]+) ?(?:folder\b|directory\b|폴더)`,
		func(folder string, start, end int) bool {
			return !pattern(`^(?:the|an?|this|that|my|new|each|dated|current|same|sub|이|그|현재|새|하위|날짜별?)$`).MatchString(folder) && name(folder, start, end, true)
		})
	r.take(`\b(?:in|from|to|into|under|of|up|zip|copy|move)(?: the)? ((?:[a-z]:)?[`+letters+`]*[\pL\pN])`, func(word string, start, end int) bool {
		return name(word, start, end, strings.ContainsAny(word, `/\`))
	})
	r.take(`(?:^|\s)\.?(pdf|csv|txt|log|xlsx|docx|pptx|hwpx|jpg|png|md|json)(?:s\b| files\b| ?파일(?:을|들|만| 목록| 이름)|들)`, func(extension string, _, _ int) bool {
		r.glob = cmp.Or(r.glob, "*."+strings.ToLower(extension))
		return r.glob == "*."+strings.ToLower(extension)
	})
	slices.SortFunc(places, func(a, b place) int { return a.at - b.at })
	r.assign(r.nest(call, places))
	return r
}

// nest makes one place of "a.csv from inbox/", so that the folder is not taken for a second thing to work on.
func (r *request) nest(call *tools.Call, places []place) []place {
	for i := 0; i+1 < len(places); i++ {
		inner, outer, between := places[i], places[i+1], r.words[places[i].at:places[i+1].at]
		if pattern(`^[\s"'”’]*(?:폴더)? ?(?:안?의|안?에 있는|에서)[\s"'“‘]+$`).MatchString(between) {
			inner, outer = outer, inner
		} else if !pattern(`^\W*(?:folder )?(?:from|in|inside|under|of)(?: the)?(?: folder)?\W+$`).MatchString(between) {
			continue
		}
		if !outer.isFolder || inner.isMarked || strings.HasPrefix(outer.path, "//") {
			continue
		}
		inner.path, inner.at = path.Join(outer.path, inner.path), places[i].at
		_, err := call.Stat(inner.path)
		if inner.exists = err == nil; inner.exists || len(places) > 2 {
			places = slices.Replace(places, i, i+2, inner)
		}
	}
	return places
}

// take blanks in words each match whose submatch is taken, so that no later pattern sees it.
func (r *request) take(source string, taken func(found string, start, end int) bool) {
	for _, at := range pattern(source).FindAllStringSubmatchIndex(r.words, -1) {
		for at = at[2:]; at[0] < 0; {
			at = at[2:]
		}
		if start, end := at[0], at[1]; taken(r.words[start:end], start, end) {
			r.words = r.words[:start] + strings.Repeat(" ", end-start) + r.words[end:]
		}
	}
}

// assign finds the place to write to. One that exists needs a word that points at it, and must not be half of a pair to compare.
func (r *request) assign(places []place) {
	follows := func(i int) bool { return i > 0 || r.glob != "" || len(r.urls) > 0 }
	isPair := len(places) == 2 && r.says(compareWords+"|"+joinWords) && !places[0].isFolder
	for _, fits := range []func(i int, p place) bool{
		func(_ int, p place) bool { return p.isMarked && !p.exists },
		func(i int, p place) bool { return follows(i) && p.isMarked && !isPair },
		func(i int, p place) bool { return follows(i) && !p.exists && i == len(places)-1 },
	} {
		for i, p := range slices.Backward(places) {
			if fits(i, p) {
				r.target, r.sources = p, slices.Delete(places, i, i+1)
				return
			}
		}
	}
	r.sources = places
}

func (r *request) says(words string) bool { return pattern(words).MatchString(r.words) }

// tables are the sources whose columns can be read now.
func (r *request) tables() (paths []string) {
	for _, source := range r.sources {
		if source.exists && !source.isFolder && hasFormat(source.path, tableFormats) {
			paths = append(paths, source.path)
		}
	}
	return paths
}

// named lists the things that a playbook for the request can be expected to spell out.
func (r *request) named() []string {
	var names []string
	for _, p := range append(slices.Clip(r.sources), r.target) {
		if p.path != "" {
			names = append(names, strings.TrimSuffix(path.Base(p.path), path.Ext(p.path)))
		}
	}
	return slices.Concat(names, r.urls, r.emails)
}

const numberWords = `(-?\d[\d,]*(?:\.\d+)?)( ?(?:천만|백만|십만|천|만|억|k\b|million\b))?`

// number reads a match of numberWords.
func number(digits, unit string) any {
	scale := map[string]float64{"천": 1e3, "k": 1e3, "만": 1e4, "십만": 1e5, "백만": 1e6, "million": 1e6, "천만": 1e7, "억": 1e8}
	n, _ := strconv.ParseFloat(strings.ReplaceAll(digits, ",", ""), 64)
	if n *= cmp.Or(scale[strings.ToLower(strings.TrimSpace(unit))], 1); n == float64(int(n)) {
		return int(n)
	}
	return n
}

// slug names a playbook by the first words that tell. It has at least two, and so is never the name of a built-in.
func (r *request) slug() string {
	var words []string
	plain := pattern(`https?://\S+|\S+@\S+|\.[a-z]\w*\pL*`).ReplaceAllString(strings.ToLower(r.Task), " ")
	for _, word := range pattern(`[\pL\pN]+`).FindAllString(plain, -1) {
		word = pattern(`^(..+?)(?:를|을|에서|으로)$`).ReplaceAllString(word, "$1")
		if len(word) <= 30 && !slices.Contains(words, word) && !pattern(`^(?:an?|the|of|in|into|to|from|and|for|by|all|each|me|my|it|up|please|with|that|which|is|are|out)$`).MatchString(word) {
			words = append(words, word)
		}
	}
	return strings.Join(append(words, "new", "playbook")[:max(2, min(len(words), 4))], "-")
}
