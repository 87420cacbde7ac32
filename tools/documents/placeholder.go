package documents

import (
	"regexp"
	"strings"
	"sync"

	"ax/dsl/value"
	"ax/internal/lazy"
)

// textKind says which look-alikes of a placeholder are a text's own syntax.
type textKind int

const (
	prose    textKind = iota
	markup            // Markdown and HTML: prose, with code inside
	settings          // {{ name }} with spaces is a template that is meant to stay
	source            // all braces are, and [TODO] or lorem ipsum may be a comment or test data
)

type placeholder struct {
	at   int
	text string
}

func (c *checker) reportPlaceholder(where string, found placeholder) {
	c.report("%s: the placeholder %q is left: replace it with the real content", where, value.Shorten(found.text, 60))
}

var placeholderPattern = sync.OnceValue(func() *regexp.Regexp {
	const rest = `[^\[\]\n]{0,100}`
	return regexp.MustCompile(`^(?:` + strings.Join([]string{
		`\{\{ *[\pL_][\pL\pN_. -]{0,60}\}\}`,
		`\[(?:TODO|TBD|FIXME|(?i:placeholder))(?:[: ]` + rest + `)?\]`,
		`\[(?:[Ii]nsert|INSERT):? ` + rest + `\]`,
		`\[(?i:(?:your|enter|add|put|write) ` + rest + ` here|your (?:name|company|title|email|address)(?: \w+)?)\]`,
		`\[(?:여기에|이곳에) ` + rest + `\]`,
		`\[(?:내용 ?(?:입력|삽입|작성)|작성 ?필요|입력 ?필요|추후 ?작성)\]`,
		`(?i:lorem ipsum)`,
	}, "|") + `)`)
})

var codePattern = lazy.Regexp("(?is)```.*?```|~~~.*?~~~|`[^`\n]+`|<script.*?</script>|<style.*?</style>|<pre.*?</pre>|<code.*?</code>|<!--.*?-->")

// A page with loops or conditions is a template's source, and its braces are meant to stay.
var templatePattern = lazy.Regexp(`\{%-? *(end|set |include |extends )|\{\{-? *(end *-?\}\}|/\w)|<template`)

// placeholders finds what a writer meant to fill in later, in order.
func placeholders(text string, kind textKind) []placeholder {
	var found []placeholder
	for at := 0; at < len(text); at++ {
		c := text[at]
		if c != '[' && c != '{' && (c|0x20 != 'l' || len(text) < at+5 || !strings.EqualFold(text[at:at+5], "lorem")) {
			continue
		}
		match := placeholderPattern().FindString(text[at:min(len(text), at+512)])
		if match != "" && !isLookalike(text[:at], match, text[at+len(match):], kind) {
			found = append(found, placeholder{at, match})
		}
		at += max(0, len(match)-1)
	}
	if kind != markup || len(found) == 0 {
		return found
	}
	outside, code := found[:0], codePattern().FindAllStringIndex(text, -1)
	isTemplate := templatePattern().MatchString(text)
	for _, p := range found {
		for len(code) > 0 && code[0][1] <= p.at {
			code = code[1:]
		}
		if (len(code) == 0 || p.at < code[0][0]) && (!isTemplate || p.text[0] != '{') {
			outside = append(outside, p)
		}
	}
	return outside
}

func isLookalike(before, match, after string, kind textKind) bool {
	spaced := strings.HasPrefix(match, "{{ ")
	switch match[0] {
	case '{':
		return kind == source || spaced && kind == settings || strings.HasSuffix(before, "$") && (spaced || kind == settings)
	case '[':
		lower := strings.ToLower(match)
		isLink := kind == markup && (strings.HasPrefix(after, "(") || strings.HasPrefix(after, "["))
		isCommand := strings.HasPrefix(lower, "[insert into ") || lower == "[insert key]" || lower == "[insert mode]"
		// In code, only a request to fill something in is surely no list, index or tag.
		isRequest := strings.HasSuffix(lower, " here]") || match[1] >= 0x80
		return isLink || isCommand || kind == source && !isRequest || kind == settings && !strings.Contains(match, " ") && !strings.HasSuffix(before, `"`)
	}
	return kind == source
}
