package utility

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// options is a parsed command line. An option goes by the first of its names.
type options struct {
	given    []option
	operands []string
}

type option struct{ name, value string }

// parse reads a command line as getopt_long does. Two more forms in spec: a
// name that ends in ? takes a value only if joined to it, and # stands for -NUMBER.
func (o *options) parse(spec string, args []string) error {
	if spec == "-" {
		o.operands = args
		return nil
	}
	spec, inOrder := strings.CutPrefix(spec, "+")
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		switch {
		case arg == "--":
			o.operands = append(o.operands, args...)
			return nil
		case len(arg) < 2 || arg[0] != '-' || inOrder && isDigit(arg[1]) && !strings.Contains(spec, arg[1:2]):
			if o.operands = append(o.operands, arg); inOrder {
				o.operands = append(o.operands, args...)
				return nil
			}
			continue
		case isDigit(arg[1]) && strings.Contains(spec, "#"):
			name, _ := lookUp(spec, "#")
			o.given = append(o.given, option{name, arg[1:]})
			continue
		}
		long := strings.HasPrefix(arg, "--")
		for rest := arg[1:]; rest != ""; {
			typed, value, joined := rest[:1], rest[1:], len(rest) > 1
			if long {
				typed, value, joined = strings.Cut(rest[1:], "=")
			}
			name, kind := lookUp(spec, typed)
			shown := arg[:len(arg)-len(strings.TrimLeft(arg, "-"))] + typed
			switch {
			case name == "" || long && len(typed) == 1:
				return fmt.Errorf("unsupported option %s (%s)", shown, usage(spec))
			case kind == 0 && long && joined:
				return fmt.Errorf("%s takes no value", shown)
			case kind == '=' && !joined && len(args) == 0:
				return fmt.Errorf("%s needs a value", shown)
			case kind == '=' && !joined:
				value, args = args[0], args[1:]
			}
			if rest = rest[1:]; kind != 0 || long {
				rest = ""
			} else {
				value = ""
			}
			o.given = append(o.given, option{name, value})
		}
	}
	return nil
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func lookUp(spec, typed string) (name string, kind byte) {
	for entry := range strings.FieldsSeq(spec) {
		names := strings.Split(strings.TrimRight(entry, "=?"), "|")
		if slices.Contains(names, typed) {
			if last := entry[len(entry)-1]; last == '=' || last == '?' {
				kind = last
			}
			return names[0], kind
		}
	}
	return "", 0
}

func usage(spec string) string {
	text := ""
	for entry := range strings.FieldsSeq(spec) {
		name, _, _ := strings.Cut(strings.TrimRight(entry, "=?"), "|")
		text += " " + strings.Repeat("-", min(len(name), 2)) + name
	}
	if text == "" {
		return "the one built into ax takes none"
	}
	return "the one built into ax takes" + text
}

func (o *options) has(name string) bool {
	return slices.ContainsFunc(o.given, func(g option) bool { return g.name == name })
}

func (o *options) values(name string) (values []string) {
	for _, g := range o.given {
		if g.name == name {
			values = append(values, g.value)
		}
	}
	return values
}

// value is the last one given, or else fallback.
func (o *options) value(name, fallback string) string {
	if values := o.values(name); len(values) > 0 {
		return values[len(values)-1]
	}
	return fallback
}

func (o *options) count(name string, fallback int) (int, error) {
	if !o.has(name) {
		return fallback, nil
	}
	return parseCount(o.value(name, ""))
}

func parseCount(text string) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 {
		return 0, fmt.Errorf("%q is not a count", text)
	}
	return n, nil
}

// needs checks the number of operands; most is -1 for any number.
func (o *options) needs(least, most int) error {
	if len(o.operands) < least {
		return errors.New("missing operand")
	}
	if most >= 0 && len(o.operands) > most {
		return fmt.Errorf("extra operand %q", o.operands[most])
	}
	return nil
}
