package files

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"ax/dsl/value"
	"ax/internal/lazy"
	"ax/internal/text"
	"ax/tools"
)

type renameArgs struct {
	Path    string            `json:"path" path:"read" default:"." doc:"the folder"`
	Glob    string            `json:"glob" default:"*"`
	Find    string            `json:"find,omitempty" doc:"a regular expression; the whole name if absent"`
	Replace *string           `json:"replace,omitempty" doc:"with $1, {name}, {ext}, {date}, {n} or {n:3}"`
	Names   map[string]string `json:"names,omitempty" doc:"{old: new}, instead of replace"`
	Preview bool              `json:"preview,omitempty" doc:"only list the changes"`
}

type renaming struct {
	From string `json:"from"`
	To   string `json:"to"`
}

type renameResult struct {
	Count   int        `json:"count"`
	Done    bool       `json:"done" doc:"false for a preview"`
	Renamed []renaming `json:"renamed"`
}

func renameEffect(args value.Map) tools.Effect {
	if value.Field[bool](args, "preview") {
		return tools.Read
	}
	return tools.Write
}

func renamedFolder(args value.Map) []tools.PathUse {
	if renameEffect(args) == tools.Read {
		return nil
	}
	return []tools.PathUse{{Path: value.Field[string](args, "path"), Access: tools.Writing}}
}

func batchRename(ctx context.Context, call *tools.Call, args renameArgs) (*renameResult, error) {
	plan, err := planRenames(call, args)
	if err == nil && !args.Preview {
		err = renameAll(ctx, call, plan)
	}
	if err != nil {
		return nil, err
	}
	return &renameResult{len(plan), !args.Preview, plan}, nil
}

func previewRenames(_ context.Context, call *tools.Call, args renameArgs) (tools.Preview, error) {
	plan, err := planRenames(call, args)
	lines := make([]string, len(plan))
	for i, r := range plan {
		lines[i] = r.From + " → " + r.To
	}
	return tools.Preview{Text: strings.Join(lines, "\n")}, err
}

// nameKey is the same for names that Windows or a Mac would take for one.
func nameKey(name string) string { return strings.ToLower(norm.NFC.String(name)) }

func sameName(a, b string) bool { return nameKey(a) == nameKey(b) }

func planRenames(call *tools.Call, args renameArgs) ([]renaming, error) {
	if (args.Replace == nil) == (args.Names == nil) {
		return nil, invalid("give either replace or names")
	}
	if strings.Contains(args.Glob, "/") {
		return nil, invalid("glob: %q reaches into other folders: give one folder as path, and a pattern of names such as *.jpg", args.Glob)
	}
	entries, err := appendEntries(call, nil, member{abs: call.Locate(args.Path)})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(entries, func(a, b member) int { return strings.Compare(naturalKey(a.rel), naturalKey(b.rel)) })
	names := make([]string, len(entries)) // "" for an entry that is not chosen
	if args.Replace != nil {
		err = nameByPattern(entries, names, args)
	}
	for old, name := range args.Names {
		at := slices.IndexFunc(entries, func(m member) bool { return m.name() == norm.NFC.String(old) })
		if at < 0 || name == "" {
			return nil, invalid("names: %q is not in %s, or has no new name", old, call.Rel(args.Path))
		}
		names[at] = name
	}
	if err != nil {
		return nil, err
	}
	var plan []renaming
	holders := map[string]int{}
	for i, m := range entries {
		name := cmp.Or(names[i], m.rel)
		if other, taken := holders[nameKey(name)]; taken && (name != m.rel || cmp.Or(names[other], entries[other].rel) != entries[other].rel) {
			return nil, invalid("%q and %q would both be called %q: nothing was renamed", entries[other].rel, m.rel, name)
		}
		if holders[nameKey(name)] = i; name == m.rel {
			continue
		}
		if strings.ContainsAny(name, `/\:*?"<>|`) || !filepath.IsLocal(name) || strings.TrimRight(name, ". ") != name || len(name) > 255 {
			return nil, invalid("%q would become %q, which is not a file name that Windows takes: nothing was renamed", m.rel, name)
		}
		plan = append(plan, renaming{call.Rel(m.abs), call.Rel(filepath.Join(filepath.Dir(m.abs), name))})
	}
	return plan, nil
}

var (
	digitRuns      = lazy.Regexp(`\d+`)
	namesExtension = lazy.Regexp(`\{ext\}|\$\{?0|\.\d?[A-Za-z]\w*$`)
	nameParts      = lazy.Regexp(`\$\{[^}]*\}|\.?\{(name|ext|date|n)(:\d)?\}`)
)

// naturalKey sorts 2.jpg before 10.jpg, as Explorer shows them.
func naturalKey(name string) string {
	return digitRuns().ReplaceAllStringFunc(nameKey(name), func(digits string) string { return fmt.Sprintf("%020s", digits) }) + "\x00" + name
}

func nameByPattern(entries []member, names []string, args renameArgs) error {
	chosen, err := newNamePattern(args.Glob)
	if err != nil {
		return err
	}
	find, err := text.Pattern(cmp.Or(args.Find, `(?s)^.*$`))
	if err != nil {
		return invalid("find: %v", err)
	}
	template, err := text.Replacement(find, *args.Replace)
	if err != nil {
		return invalid("replace: %v", err)
	}
	count := 0
	for i, m := range entries {
		name := m.name()
		isHidden := strings.HasPrefix(name, "~$") || name[0] == '.' && args.Glob[0] != '.'
		if m.kind == folderEntry || isHidden || !chosen.matches(name) || !find.MatchString(name) {
			continue
		}
		count++
		if names[i] = find.ReplaceAllString(name, fillParts(template, m, count)); names[i] == "" {
			return invalid("%q would have no name left: nothing was renamed", name)
		}
		// Without its extension a file no longer opens. Only find can take that away.
		if extension := filepath.Ext(name); args.Find == "" && !strings.EqualFold(filepath.Ext(names[i]), extension) && !namesExtension().MatchString(*args.Replace) {
			names[i] += extension
		}
	}
	return nil
}

// fillParts gives {ext} one dot, whether or not one is written before it.
func fillParts(template string, m member, count int) string {
	extension := filepath.Ext(m.name())
	return nameParts().ReplaceAllStringFunc(template, func(part string) string {
		dot, inside, _ := strings.Cut(strings.TrimSuffix(part, "}"), "{")
		word, digits, _ := strings.Cut(inside, ":")
		width, _ := strconv.Atoi(digits)
		if dot == "$" {
			return part
		}
		return strings.ReplaceAll(map[string]string{
			"name": dot + strings.TrimSuffix(m.name(), extension), "ext": extension,
			"date": dot + m.info.ModTime().Format(time.DateOnly), "n": fmt.Sprintf("%s%0*d", dot, width, count),
		}[word], "$", "$$")
	})
}

// renameAll does all of a plan or, as far as it can take things back, none.
// A file whose name another is to get steps aside first.
func renameAll(ctx context.Context, call *tools.Call, plan []renaming) error {
	var sources []string
	wanted := map[string]bool{}
	for _, r := range plan {
		if err := cmp.Or(call.Allow(call.Abs(r.From), tools.Writing), call.Allow(call.Abs(r.To), tools.Writing)); err != nil {
			return err
		}
		wanted[nameKey(r.To)], sources = true, append(sources, r.From)
	}
	if err := call.Foretell(sources); err != nil {
		return err
	}
	var first, last []renaming
	for _, r := range plan {
		if wanted[nameKey(r.From)] {
			aside := filepath.Join(filepath.Dir(r.From), ".ax-"+rand.Text()+".renaming")
			first, r.From = append(first, renaming{r.From, aside}), aside
		}
		last = append(last, r)
	}
	steps := append(first, last...)
	for done, r := range steps {
		err := ctx.Err()
		if _, free := lstat(call, r.To); err == nil && free == nil {
			err = fmt.Errorf("%s already exists", call.Rel(r.To))
		}
		if err == nil {
			err = call.Rename(r.From, r.To)
		}
		if err != nil {
			return takeBack(call, steps[:done], err)
		}
	}
	return nil
}

func takeBack(call *tools.Call, done []renaming, cause error) error {
	for _, r := range slices.Backward(done) {
		// Going on could put an earlier file on top of this one.
		if err := call.Rename(r.To, r.From); err != nil {
			return errors.Join(cause, fmt.Errorf("some files keep their new names, as %s could not be put back: %w", call.Rel(r.From), err))
		}
	}
	return fmt.Errorf("%w: nothing was renamed", cause)
}
