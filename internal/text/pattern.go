package text

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"ax/internal/lazy"
)

var (
	patternPieces   = lazy.Regexp(`(?s)\\Q.*?(\\E|$)|\\.|\[\^?\]?(\[:\^?\w+:\]|\\.|[^\]])*\]`)
	groupReferences = lazy.Regexp(`\$\$|\\\\|[$\\](\d+)|\$\{([^}]*)\}|\\g<([^>]*)>|\$([A-Za-z_]\w*)|\$`)
)

// Pattern compiles a regular expression in which \w covers the letters of every script.
func Pattern(pattern string) (*regexp.Regexp, error) {
	if _, err := regexp.Compile(pattern); err != nil {
		return nil, fmt.Errorf("%w (the syntax is RE2, without lookaround or backreferences)", err)
	}
	const letters = `\pL\pM\p{Nd}\w`
	return regexp.Compile(patternPieces().ReplaceAllStringFunc(pattern, func(piece string) string {
		switch {
		case piece == `\w`:
			return "[" + letters + "]"
		case piece == `\W`:
			return "[^" + letters + "]"
		case piece[0] == '[':
			return strings.NewReplacer(`\\`, `\\`, `\w`, letters).Replace(piece)
		}
		return piece
	}))
}

// Replacement turns text with $1, \1 or ${name} into a template for [regexp.Regexp.Expand],
// which by itself would take $1원 for a group called 1원, and put nothing for an unknown group.
func Replacement(re *regexp.Regexp, text string) (template string, err error) {
	return groupReferences().ReplaceAllStringFunc(text, func(reference string) string {
		switch reference {
		case "$", "$$":
			return "$$"
		case `\\`:
			return `\`
		}
		group := strings.Join(groupReferences().FindStringSubmatch(reference)[1:], "")
		if n, notNumber := strconv.ParseUint(group, 10, 16); notNumber == nil && int(n) <= re.NumSubexp() {
			group = strconv.Itoa(int(n))
		} else if re.SubexpIndex(group) < 0 {
			err = fmt.Errorf("the pattern has no group %s: write ${1}0 for a digit after a group, and $$ for a dollar sign", reference)
		}
		return "${" + group + "}"
	}), err
}
