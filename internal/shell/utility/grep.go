package utility

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

type searcher struct {
	*command
	pattern              *regexp.Regexp
	before, after, most  int
	named, found, spoken bool
}

func grep(c *command) error {
	s := searcher{command: c}
	if err := s.prepare(); err != nil {
		return err
	}
	include, includeErr := compileGlob(false, c.values("include")...)
	exclude, excludeErr := compileGlob(false, c.values("exclude")...)
	excludeDir, dirErr := compileGlob(false, c.values("exclude-dir")...)
	if err := errors.Join(includeErr, excludeErr, dirErr); err != nil {
		return err
	}
	names, implied := orStdin(c.operands), ""
	if c.has("r") && len(c.operands) == 0 {
		names, implied = []string{"."}, "./"
	}
	err := c.each(names, func(name string) error {
		info, err := c.stat(name)
		recursive := c.has("r") && err == nil && info.IsDir()
		s.named = !c.has("h") && (c.has("H") || len(names) > 1 || recursive)
		if !recursive {
			return s.searchFile(name)
		}
		return c.walk(&node{path: name, info: info}, func(n *node) error {
			base := n.info.Name()
			n.pruned = n.depth > 0 && excludeDir.MatchString(base)
			if n.info.Mode().IsRegular() && (!c.has("include") || include.MatchString(base)) && !exclude.MatchString(base) && !c.isOutput(n.path) {
				c.report(s.searchFile(strings.TrimPrefix(n.path, implied)))
			}
			return c.out.Flush()
		}, nil)
	})
	switch {
	case err != nil:
		return err
	case s.found && c.has("q"):
		return exitStatus(0)
	case !s.found && c.status == 0:
		return exitStatus(1)
	}
	return nil
}

func (s *searcher) prepare() error {
	patterns := s.values("e")
	if len(patterns) == 0 && !s.has("f") {
		if len(s.operands) == 0 {
			return errors.New("missing pattern")
		}
		patterns, s.operands = s.operands[:1], s.operands[1:]
	}
	var lines held
	for _, pattern := range patterns {
		lines.lines = append(lines.lines, strings.Split(pattern, "\n")...)
	}
	for _, name := range s.values("f") {
		err := s.read(name, func(r io.Reader) error {
			return eachLine(r, func(line []byte) error { return lines.push(chomp(line)) })
		})
		if err != nil {
			return err
		}
	}
	exprs := lines.lines
	for i, expr := range exprs {
		var err error
		if s.has("F") {
			exprs[i] = regexp.QuoteMeta(expr)
		} else if !s.has("P") {
			if exprs[i], err = goSyntax(expr, s.has("E")); err != nil {
				return err
			}
		}
	}
	expr := strings.Join(exprs, "|")
	if len(exprs) == 0 {
		expr = `\b\B` // never
	} else if s.has("x") {
		expr = "^(?:" + expr + ")$"
	}
	var errs [5]error
	var around int
	around, errs[0] = s.count("C", 0)
	s.before, errs[1] = s.count("B", around)
	s.after, errs[2] = s.count("A", around)
	s.most, errs[3] = s.count("m", math.MaxInt)
	if s.pattern, errs[4] = compileRegexp(expr, s.has("i")); errs[4] == nil && !s.has("P") {
		s.pattern.Longest()
	}
	return cmp.Or(errs[:]...)
}

func (s *searcher) searchFile(name string) error {
	if s.found && s.has("q") {
		return nil
	}
	count := 0
	label := name
	if name == "-" {
		label = "(standard input)"
	}
	err := s.read(name, func(r io.Reader) error { return s.search(label, r, &count) })
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable && s.has("s") {
		s.status = 1
		return nil
	}
	s.found = s.found || count > 0
	switch {
	case err != nil, s.has("q"):
	case s.has("l") && count > 0, s.has("L") && count == 0:
		s.print(label, "\n")
	case s.has("c") && s.named:
		fmt.Fprintf(s.out, "%s:%d\n", label, count)
	case s.has("c"):
		fmt.Fprintln(s.out, count)
	}
	return err
}

func (s *searcher) search(label string, r io.Reader, count *int) error {
	invert, words, numbered, only := s.has("v"), s.has("w"), s.has("n"), s.has("o")
	firstIsEnough, counting, asText := s.has("q") || s.has("l") || s.has("L"), s.has("c"), s.has("a")
	var earlier held
	number, lastShown, afterLeft, binary := 0, 0, 0, false
	show := func(number int, mark string, line []byte) {
		if s.before+s.after > 0 && s.spoken && (lastShown == 0 || number > lastShown+1) {
			s.print("--\n")
		}
		if s.named {
			s.print(label, mark)
		}
		if numbered {
			fmt.Fprint(s.out, number, mark)
		}
		_ = s.printLine(line) // the next read reports it
		lastShown, s.spoken = number, true
	}
	return eachLine(r, func(line []byte) error {
		number++
		line = chomp(line)
		if binary = binary || !asText && bytes.IndexByte(line, 0) >= 0; binary && s.has("I") {
			return errEnough
		}
		selected := *count < s.most && (s.pattern.Match(line) && (!words || len(s.matches(line, true)) > 0)) != invert
		if selected {
			*count++
		}
		switch {
		case selected && firstIsEnough:
			return errEnough
		case counting:
		case selected && binary:
			fmt.Fprintf(s.Stderr, "grep: %s: binary file matches\n", label)
			return errEnough
		case selected && only:
			for _, match := range s.matches(line, words) {
				show(number, ":", match)
			}
		case selected:
			for len(earlier.lines) > 0 {
				at := number - len(earlier.lines)
				show(at, "-", []byte(earlier.pop()))
			}
			show(number, ":", line)
			afterLeft = s.after
		case afterLeft > 0:
			show(number, "-", line)
			afterLeft--
		case s.before > 0:
			if len(earlier.lines) == s.before {
				earlier.pop()
			}
			if err := earlier.push(line); err != nil {
				return err
			}
		}
		if *count >= s.most && afterLeft == 0 {
			return errEnough
		}
		return nil
	})
}

// matches lists a line's matches that are not empty. Words are told here, since regexp's \b knows only ASCII.
func (s *searcher) matches(line []byte, words bool) (found [][]byte) {
	inWord := func(r rune, _ int) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	for _, at := range s.pattern.FindAllIndex(line, -1) {
		if at[0] < at[1] && (!words || !inWord(utf8.DecodeLastRune(line[:at[0]])) && !inWord(utf8.DecodeRune(line[at[1]:]))) {
			found = append(found, line[at[0]:at[1]])
		}
	}
	return found
}
