package documents

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"ax/engine/failure"
	"ax/internal/extract"
	"ax/tools"
)

type searchArgs struct {
	Query string `json:"query"`
	Path  string `json:"path,omitempty" path:"read" default:"." doc:"a folder or a file"`
	Regex bool   `json:"regex,omitempty"`
	Limit int    `json:"limit,omitempty" default:"50"`
}

type searchHit struct {
	Path    string `json:"path"`
	Where   string `json:"where"`
	Section string `json:"section,omitempty"`
	Text    string `json:"text"`
}

type searchResult struct {
	Hits   []searchHit `json:"hits"`
	Count  int         `json:"count" doc:"of all hits, listed or not"`
	Paths  []string    `json:"paths" doc:"the files with a hit"`
	Unread []string    `json:"unread,omitempty" doc:"what could not be searched, and why"`
}

const (
	mostSearched = 100_000
	mostUnread   = 20
)

func searchDocuments(ctx context.Context, call *tools.Call, args searchArgs) (*searchResult, error) {
	find, err := newFinder(norm.NFC.String(args.Query), args.Regex)
	if err != nil {
		return nil, err
	}
	result, paths := &searchResult{}, []string{args.Path}
	info, err := call.Stat(args.Path)
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		if paths, err = documentsIn(ctx, call, args.Path, &result.Unread); err != nil {
			return nil, err
		}
	}
	each := make([]searchResult, len(paths))
	var next atomic.Int64
	var group sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), 8) {
		group.Go(func() {
			for i := int(next.Add(1) - 1); i < len(paths) && ctx.Err() == nil; i = int(next.Add(1) - 1) {
				if err := each[i].search(ctx, call, paths[i], find, args.Limit); err != nil {
					each[i].Unread = []string{err.Error()}
				}
			}
		})
	}
	group.Wait()
	for _, one := range each {
		result.Hits = append(result.Hits, one.Hits[:min(len(one.Hits), max(0, args.Limit-len(result.Hits)))]...)
		result.Count, result.Paths, result.Unread = result.Count+one.Count, append(result.Paths, one.Paths...), append(result.Unread, one.Unread...)
	}
	result.Unread = capped(result.Unread, mostUnread)
	return result, ctx.Err()
}

// documentsIn lists the documents under a folder, in order. It follows no links, and enters no hidden folder.
func documentsIn(ctx context.Context, call *tools.Call, root string, unread *[]string) ([]string, error) {
	// The old formats are listed so that the result says that they were not searched.
	extensions := strings.Fields(".docx .docm .dotx .xlsx .xlsm .pptx .pptm .pdf .hwpx .html .htm .md .markdown .txt .csv .tsv .doc .xls .ppt .hwp .rtf .odt .ods .odp .xlsb" +
		" .log .out .json .jsonl .ndjson .xml .yaml .yml .toml .ini .cfg .conf .properties .sql .text .rst .tex .srt .vtt .eml .ics .vcf .xhtml")
	var paths, otherKinds []string
	for folders := []string{root}; len(folders) > 0 && ctx.Err() == nil; folders = folders[1:] {
		folder, err := call.ReadDir(folders[0])
		if err != nil {
			*unread = append(*unread, err.Error())
			continue
		}
		_ = folder.Close()
		for _, entry := range folder.Entries {
			switch name := entry.Name(); {
			case name[0] == '.' || strings.HasPrefix(name, "~$") || name == "node_modules" || entry.Type()&fs.ModeSymlink != 0:
			case entry.IsDir():
				folders = append(folders, filepath.Join(folders[0], name))
			case slices.Contains(extensions, strings.ToLower(filepath.Ext(name))):
				paths = append(paths, filepath.Join(folders[0], name))
			default:
				if kind := cmp.Or(strings.ToLower(filepath.Ext(name)), "no extension"); !slices.Contains(otherKinds, kind) && len(otherKinds) < mostUnread {
					otherKinds = append(otherKinds, kind)
				}
			}
		}
		if len(paths)+len(folders) > mostSearched {
			return nil, failure.New(failure.Limit, "%s holds more than %d documents: search a part of it", call.Rel(root), mostSearched)
		}
	}
	if len(otherKinds) > 0 {
		*unread = append(*unread, "files that are not documents ("+strings.Join(otherKinds, ", ")+"): grep searches any text")
	}
	slices.Sort(paths)
	return paths, nil
}

func (r *searchResult) search(ctx context.Context, call *tools.Call, path string, find func(string) int, limit int) (err error) {
	name := norm.NFC.String(call.Rel(path))
	// The registry's own net for a parser that panics does not reach this goroutine.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%s: reading stopped on an internal error: %v", name, cause)
		}
	}()
	document, err := loadDocument(ctx, call, path)
	if err != nil {
		return err
	}
	for _, what := range document.Unread {
		r.Unread = append(r.Unread, name+": "+what)
	}
	section := ""
	for _, block := range document.Blocks {
		text := block.Text
		if block.Kind == extract.Heading && document.Format != "xlsx" {
			section = excerpt(text, 0, 0, 100)
		}
		if block.Label != "" && block.Kind != extract.Row && block.Role != extract.Title && !block.Aside && document.Format != "pptx" {
			text = block.Label + " " + text
		}
		if at := find(text); at >= 0 && block.Kind != extract.Remark {
			if r.Count, r.Paths = r.Count+1, []string{name}; len(r.Hits) < limit {
				hit := searchHit{name, block.Where, section, excerpt(text, at, 60, 140)}
				if block.Aside && document.Format != "pptx" {
					hit.Section = ""
				}
				r.Hits = append(r.Hits, hit)
			}
		}
	}
	return nil
}

// newFinder makes a function that gives the place of the first match, or -1.
// A plain query ignores letter case and blanks: Korean is spaced freely, and a PDF breaks lines inside words.
func newFinder(query string, isRegex bool) (func(string) int, error) {
	wanted := extract.Squeeze(query)
	if wanted == "" {
		return nil, invalid("query: give the text to find")
	}
	if isRegex {
		pattern, err := regexp.Compile("(?i)" + query)
		if err != nil {
			return nil, invalid("query: %v", err)
		}
		return func(text string) int { return append(pattern.FindStringIndex(text), -1)[0] }, nil
	}
	isLatin := func(c byte) bool { return c|0x20-'a' < 26 || c-'0' < 10 }
	spaced := strings.ContainsFunc(strings.TrimSpace(query), unicode.IsSpace)
	return func(text string) int {
		squeezed := extract.Squeeze(text)
		// "there" must not be found in "the red".
		if !strings.Contains(squeezed, wanted) || !spaced && isLatin(wanted[0]) && isLatin(wanted[len(wanted)-1]) && !strings.Contains(strings.ToLower(text), wanted) {
			return -1
		}
		skip := utf8.RuneCountInString(squeezed[:strings.Index(squeezed, wanted)])
		for at, r := range text {
			if !unicode.IsSpace(r) {
				if skip--; skip < 0 {
					return at
				}
			}
		}
		return 0
	}, nil
}

// excerpt is some characters on each side of a place in text, on one line.
func excerpt(text string, at, before, after int) string {
	from, to := at, at
	for ; before > 0 && from > 0; before-- {
		_, size := utf8.DecodeLastRuneInString(text[:from])
		from -= size
	}
	for ; after > 0 && to < len(text); after-- {
		_, size := utf8.DecodeRuneInString(text[to:])
		to += size
	}
	line := strings.Clone(strings.Join(strings.Fields(text[from:to]), " "))
	if from > 0 {
		line = "…" + line
	}
	if to < len(text) {
		line += "…"
	}
	return line
}
