package secret

import (
	"strings"

	"ax/internal/lazy"
)

var (
	camelHump = lazy.Regexp(`([a-z\d])([A-Z])`)
	telling   = lazy.Regexp(`(?i)(token|secret|password|passwd|passphrase|credentials?|(api|access|private|service|secret|auth|license)[_ -]?key)$` +
		`|(^|[_-])(pass|pw|pwd|pat)$|(?-i:_KEY$)|^(bearer|(proxy-)?authorization|(set-)?cookie)$|(비밀 ?번호|비번|암호|패스워드|토큰|(인증|비밀|서비스|api)[_ ]?키)[은는을를]?$`)
	labelled      = lazy.Regexp(`([\pL\d_-]+)\\?["']?( *[:=] *| +)\\?["']?`)
	labelledValue = lazy.Regexp(`^[\w.~+/=!@#%^*-]*[\w=!@#%^*]`)
	shaped        = lazy.Regexp(`://[^\s/:@]*:(?P<password>[^\s/@]{3,})@|hooks\.slack\.com/services/(?P<webhook>[\w/]{20,})` +
		`|\b(?P<token>(?:gh[pousr]_|github_pat_|glpat-|sk-|xox[abps]-)[\w-]{20,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]+)` +
		`|PRIVATE KEY-----\s+(?P<private_key>[A-Za-z\d+/=\s]{40,}[A-Za-z\d+/=])`)
)

// IsNamed reports whether a name says that its value is a secret.
func IsNamed(name string) bool {
	return name != "PWD" && telling().MatchString(camelHump().ReplaceAllString(name, "${1}_$2"))
}

// Likely finds what looks like a secret in a text, stored or not: by the name before it, or by its shape.
func Likely(text string, found func(name, secret string)) {
	for _, at := range labelled().FindAllStringSubmatchIndex(text, -1) {
		name, isAssigned := text[at[2]:at[3]], strings.ContainsAny(text[at[4]:at[5]], ":=")
		// Without a digit it is more likely a word of prose or of code.
		if v := labelledValue().FindString(text[at[1]:]); (len(v) >= 12 || len(v) >= 6 && (isAssigned || name[0] > 127)) &&
			(strings.ContainsAny(v, "0123456789") || isAssigned && len(v) >= 16) && IsNamed(name) {
			found(strings.TrimLeft(name, "-"), v)
		}
	}
	for _, match := range shaped().FindAllStringSubmatch(text, -1) {
		for i, name := range shaped().SubexpNames() {
			if name != "" && match[i] != "" {
				found(name, match[i])
			}
		}
	}
}
