package utility

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path"
	"slices"
	"strings"
	"time"
)

type predicate func(*node) bool

// finder reads find's expression into a predicate.
type finder struct {
	*command
	args                []string
	err                 error
	least, most         int // depths
	acts, contentsFirst bool
	atEnd               []func()
}

func find(c *command) error {
	args := c.operands
	start := slices.IndexFunc(append(slices.Clip(args), "-"), func(arg string) bool {
		return strings.HasPrefix(arg, "-") || arg == "(" || arg == "!"
	})
	roots := args[:start]
	if start == 0 {
		roots = []string{"."}
	}
	f := &finder{command: c, args: args[start:], most: math.MaxInt}
	holds := predicate(func(*node) bool { return true })
	if len(f.args) > 0 {
		holds = f.either()
	}
	if f.err == nil && len(f.args) > 0 {
		f.err = fmt.Errorf("unexpected %q", f.args[0])
	}
	if f.err == nil && f.contentsFirst && slices.Contains(args, "-prune") {
		f.err = errors.New("-prune would protect nothing with -depth or -delete: use ! -path")
	}
	if f.err != nil {
		return f.err
	}
	visit := func(n *node) (err error) {
		if n.depth >= f.least && holds(n) && !f.acts {
			err = c.printLine([]byte(n.path))
		}
		return err
	}
	var after func(*node) error
	if f.contentsFirst {
		after = visit
	}
	before := func(n *node) error {
		if n.pruned = n.depth >= f.most; f.contentsFirst {
			return nil
		}
		return visit(n)
	}
	err := c.each(roots, func(root string) error {
		n, err := c.nodeAt(root)
		if err != nil {
			return err
		}
		return c.walk(n, before, after)
	})
	for _, finish := range f.atEnd {
		finish()
	}
	return err
}

func (f *finder) sees(words ...string) bool {
	return len(f.args) > 0 && slices.Contains(words, f.args[0])
}

func (f *finder) next() (arg string) {
	if len(f.args) == 0 {
		f.err = cmp.Or(f.err, errors.New("the expression ends too soon"))
		return ""
	}
	arg, f.args = f.args[0], f.args[1:]
	return arg
}

func (f *finder) either() predicate {
	left := f.both()
	if !f.sees("-o", "-or") {
		return left
	}
	f.next()
	right := f.either()
	return func(n *node) bool { return left(n) || right(n) }
}

func (f *finder) both() predicate {
	left := f.primary()
	if len(f.args) == 0 || f.sees("-o", "-or", ")") {
		return left
	}
	if f.sees("-a", "-and") {
		f.next()
	}
	right := f.both()
	return func(n *node) bool { return left(n) && right(n) }
}

func (f *finder) primary() predicate {
	always := func(*node) bool { return true }
	var err error
	defer func() { f.err = cmp.Or(f.err, err) }()
	switch word := f.next(); word {
	case "!", "-not":
		inner := f.primary()
		return func(n *node) bool { return !inner(n) }
	case "(":
		inner := f.either()
		f.next()
		return inner
	case "-maxdepth":
		f.most, err = parseCount(f.next())
	case "-mindepth":
		f.least, err = parseCount(f.next())
	case "-depth":
		f.contentsFirst = true
	case "-name", "-iname", "-path", "-ipath":
		glob, globErr := compileGlob(word[1] == 'i', f.next())
		if err = globErr; strings.HasSuffix(word, "name") {
			return func(n *node) bool { return glob.MatchString(path.Base(n.path)) }
		}
		return func(n *node) bool { return glob.MatchString(n.path) }
	case "-type":
		kind, known := map[string]fs.FileMode{"f": 0, "d": fs.ModeDir, "l": fs.ModeSymlink}[f.next()]
		if !known {
			err = errors.New("-type takes f, d or l")
		}
		// OneDrive's files and folders are irregular to Go.
		return func(n *node) bool { return n.info.Mode().Type()&^fs.ModeIrregular == kind }
	case "-empty":
		return f.isEmpty
	case "-newer":
		var than fs.FileInfo
		than, err = f.stat(f.next())
		return func(n *node) bool { return n.info.ModTime().After(than.ModTime()) }
	case "-mtime":
		return f.measure(f.next(), func(n *node) int64 { return int64(time.Since(n.info.ModTime()) / (24 * time.Hour)) })
	case "-mmin":
		return f.minutes(f.next())
	case "-size":
		limit := f.next()
		number := strings.TrimRight(limit, "ckMG")
		unit := cmp.Or(map[string]int64{"c": 1, "k": 1 << 10, "M": 1 << 20, "G": 1 << 30}[limit[len(number):]], 512)
		return f.measure(number, func(n *node) int64 { return (n.info.Size() + unit - 1) / unit })
	case "-prune":
		return func(n *node) bool { n.pruned = true; return true }
	case "-print", "-print0":
		f.acts = true
		end := map[string]string{"-print": "\n", "-print0": "\x00"}[word]
		return func(n *node) bool { f.print(n.path, end); return true }
	case "-delete":
		f.acts, f.contentsFirst = true, true
		return f.delete
	case "-exec":
		f.acts = true
		return f.exec()
	default:
		err = fmt.Errorf("unsupported test %q (the one built into ax takes -name -iname -path -ipath -type -empty -newer -mtime -mmin -size "+
			"-maxdepth -mindepth -depth -prune -print -print0 -delete -exec)", word)
	}
	return always
}

// measure reads +N as more than N, -N as less, and N as exactly.
func (f *finder) measure(limit string, of func(*node) int64) predicate {
	digits := strings.TrimLeft(limit, "+-")
	bound, err := parseCount(digits)
	f.err = cmp.Or(f.err, err)
	order := map[string]int{"+": 1, "-": -1}[limit[:len(limit)-len(digits)]]
	return func(n *node) bool { return cmp.Compare(of(n), int64(bound)) == order }
}

// minutes rounds an age up, except under -N.
func (f *finder) minutes(limit string) predicate {
	return f.measure(limit, func(n *node) int64 {
		age := int64(time.Since(n.info.ModTime()) / time.Minute)
		if !strings.HasPrefix(limit, "-") {
			age++
		}
		return age
	})
}

func (f *finder) isEmpty(n *node) bool {
	if !n.info.IsDir() {
		return n.info.Mode().IsRegular() && n.info.Size() == 0
	}
	children, err := f.children(n)
	return err == nil && len(children) == 0
}

func (f *finder) delete(n *node) bool {
	if n.path == "." {
		return true
	}
	err := f.discard(n.path, os.Remove)
	f.report(err)
	return err == nil
}

func (f *finder) exec() predicate {
	var words []string
	for f.err == nil && !f.sees(";") && (!f.sees("+") || len(words) == 0 || words[len(words)-1] != "{}") {
		words = append(words, f.next())
	}
	if f.next() == ";" && len(words) > 0 {
		return func(n *node) bool { return f.start(fillIn(words, "{}", n.path)) == 0 }
	}
	if len(words) < 2 {
		f.err = cmp.Or(f.err, errors.New("-exec needs a command"))
		return nil
	}
	batch := &batch{command: f.command, words: words[:len(words)-1], most: math.MaxInt}
	f.atEnd = append(f.atEnd, func() {
		if batch.flush(); batch.failed {
			f.status = 1
		}
	})
	return func(n *node) bool { batch.add(n.path); return true }
}
