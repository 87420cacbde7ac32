package utility

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/pattern"
)

// goSyntax restates a POSIX regular expression, basic or extended, for the regexp package.
func goSyntax(expr string, extended bool) (string, error) {
	var out strings.Builder
	atStart := true // where * is a literal, and ^ an anchor
	for i := 0; i < len(expr); i++ {
		b, escaped := expr[i], false
		if b == '\\' {
			if i++; i == len(expr) {
				return "", errors.New("the pattern ends in a backslash")
			}
			b, escaped = expr[i], true
		}
		piece, opens := expr[i:i+1], false
		switch rest := expr[i+1:]; {
		case strings.IndexByte("(){}|+?", b) >= 0:
			if escaped == extended {
				piece = `\` + piece
			} else if opens = b == '(' || b == '|'; b == '{' && strings.HasPrefix(rest, ",") {
				piece = "{0"
			}
		case escaped && '1' <= b && b <= '9':
			return "", fmt.Errorf(`unsupported back-reference \%c in a pattern`, b)
		case escaped && (b == '<' || b == '>'):
			piece = `\b`
		case escaped && b == 'w':
			piece = `[\pL\pN_]`
		case escaped && b == 'W':
			piece = `[^\pL\pN_]`
		case escaped && strings.IndexByte("sSbBntrx", b) >= 0:
			piece = `\` + piece
		case escaped, b == '*' && atStart, b == '^' && !atStart && !extended,
			b == '$' && !extended && rest != "" && !strings.HasPrefix(rest, `\)`) && !strings.HasPrefix(rest, `\|`):
			piece = regexp.QuoteMeta(piece)
		case b == '^':
			opens = true
		case b == '[':
			length := bracketLength(expr[i:])
			if length == 0 {
				return "", errors.New("the pattern has a [ with no ]")
			}
			// In POSIX a backslash in brackets is itself.
			piece = strings.NewReplacer(`\`, `\\`, "[:alpha:]", `\pL`, "[:alnum:]", `\pL\pN`).Replace(expr[i : i+length])
			i += length - 1
		}
		out.WriteString(piece)
		atStart = opens
	}
	return out.String(), nil
}

// bracketLength measures the bracket expression that starts expr, or is 0 if it has no end.
func bracketLength(expr string) int {
	i := len(expr) - len(strings.TrimPrefix(strings.TrimPrefix(expr[1:], "^"), "]"))
	for ; i < len(expr); i++ {
		if expr[i] == ']' {
			return i + 1
		}
		if class, _, closed := strings.Cut(expr[i:], ":]"); closed && strings.HasPrefix(class, "[:") {
			i += len(class) + 1
		}
	}
	return 0
}

func compileRegexp(expr string, ignoreCase bool) (*regexp.Regexp, error) {
	flags := "(?s)"
	if ignoreCase {
		flags = "(?si)"
	}
	return regexp.Compile(flags + expr)
}

// compileGlob matches whole names against any of the shell patterns; * matches a / too.
func compileGlob(ignoreCase bool, globs ...string) (*regexp.Regexp, error) {
	exprs := make([]string, len(globs))
	for i, glob := range globs {
		var err error
		if exprs[i], err = pattern.Regexp(glob, 0); err != nil {
			exprs[i] = regexp.QuoteMeta(glob)
		}
	}
	return compileRegexp("^(?:"+strings.Join(exprs, "|")+")$", ignoreCase)
}
