package pdf

import (
	"bytes"
	"encoding/hex"
	"strconv"
)

// An object is nil, a bool, an int, a float64, a string of bytes, or one of these.
type (
	name    string
	keyword string
	array   []any
	dict    map[name]any
	ref     struct{ number, generation int }
	stream  struct {
		dict
		packed []byte // decrypted, but still filtered
	}
)

// end is what a parser gives past its data.
const end keyword = ""

const (
	maxNesting  = 64
	maxElements = 2_000_000 // of one object
)

// parser reads the syntax that files, pages' content and CMaps share. It never fails: what it cannot read is a keyword.
type parser struct {
	data     []byte
	at       int
	refs     bool                // 1 0 R is a reference
	decrypt  func([]byte) []byte // for strings; may be nil
	elements int
}

func isSpace(c byte) bool {
	return c == ' ' || c == '\n' || c == '\r' || c == '\t' || c == '\f' || c == 0
}

func isDelimiter(c byte) bool {
	switch c {
	case '(', ')', '<', '>', '[', ']', '{', '}', '/', '%':
		return true
	}
	return isSpace(c)
}

func (p *parser) skipSpace() {
	for comment := false; p.at < len(p.data); p.at++ {
		c := p.data[p.at]
		if comment = c == '%' || comment && c != '\n' && c != '\r'; !comment && !isSpace(c) {
			return
		}
	}
}

func (p *parser) word() []byte {
	start := p.at
	for p.at < len(p.data) && !isDelimiter(p.data[p.at]) {
		p.at++
	}
	return p.data[start:p.at]
}

func (p *parser) accept(text string) bool {
	p.skipSpace()
	found := len(p.data)-p.at >= len(text) && string(p.data[p.at:p.at+len(text)]) == text
	if found {
		p.at += len(text)
	}
	return found
}

func (p *parser) next() any {
	p.elements = 0
	return p.object(0)
}

func (p *parser) object(depth int) any {
	p.skipSpace()
	if p.elements++; depth > maxNesting || p.elements > maxElements {
		p.at = len(p.data)
	}
	if p.at >= len(p.data) {
		return end
	}
	c := p.data[p.at]
	if !isDelimiter(c) {
		return p.plain()
	}
	p.at++
	switch {
	case c == '/':
		return unescapeName(p.word())
	case c == '(':
		return p.text(p.literal())
	case c == '[':
		return p.list("]", depth)
	case c == '<' && p.at < len(p.data) && p.data[p.at] == '<':
		p.at++
		entries, list := dict{}, p.list(">>", depth)
		for i := 0; i+1 < len(list); i++ {
			if key, ok := list[i].(name); ok {
				entries[key], i = list[i+1], i+1
			}
		}
		return entries
	case c == '<':
		digits, _, _ := bytes.Cut(p.data[p.at:], []byte(">"))
		p.at = min(len(p.data), p.at+len(digits)+1)
		return p.text(fromHex(digits))
	}
	return keyword(rune(c))
}

func (p *parser) list(closer string, depth int) array {
	var list array
	for !p.accept(closer) {
		v := p.object(depth + 1)
		if v == end || v == keyword("endobj") {
			break
		}
		list = append(list, v)
	}
	return list
}

func (p *parser) plain() any {
	word := p.word()
	if c := word[0]; c >= '0' && c <= '9' || c == '-' || c == '+' || c == '.' {
		if bytes.IndexByte(word, '.') >= 0 {
			n, _ := strconv.ParseFloat(string(word), 32)
			return n
		}
		n, _ := strconv.Atoi(string(word))
		if start := p.at; p.refs {
			p.skipSpace()
			if word := p.word(); len(word) > 0 && word[0] <= '9' && p.accept("R") {
				generation, _ := strconv.Atoi(string(word))
				return ref{n, generation}
			}
			p.at = start
		}
		return n
	}
	switch string(word) {
	case "true", "false":
		return word[0] == 't'
	case "null":
		return nil
	}
	return keyword(word)
}

func (p *parser) text(raw []byte) string {
	if p.decrypt != nil {
		raw = p.decrypt(raw)
	}
	return string(raw)
}

func (p *parser) literal() []byte {
	var out []byte
	for depth := 1; p.at < len(p.data); {
		c := p.data[p.at]
		p.at++
		switch {
		case c == '(':
			depth++
		case c == ')':
			if depth--; depth == 0 {
				return out
			}
		case c == '\\' && p.at < len(p.data):
			out = p.escaped(out)
			continue
		}
		out = append(out, c)
	}
	return out
}

func (p *parser) escaped(out []byte) []byte {
	c, start := byte(0), p.at
	for ; p.at < min(len(p.data), start+3) && p.data[p.at]-'0' < 8; p.at++ {
		c = c<<3 | (p.data[p.at] - '0')
	}
	if p.at > start {
		return append(out, c)
	}
	c, p.at = p.data[p.at], p.at+1
	if c == '\r' && p.at < len(p.data) && p.data[p.at] == '\n' {
		p.at++
	}
	if c == '\r' || c == '\n' {
		return out
	}
	if i := bytes.IndexByte([]byte("nrtbf"), c); i >= 0 {
		c = "\n\r\t\b\f"[i]
	}
	return append(out, c)
}

func fromHex(digits []byte) []byte {
	clean := make([]byte, 0, len(digits)+1)
	for _, c := range digits {
		if !isSpace(c) {
			clean = append(clean, c)
		}
	}
	if len(clean)%2 == 1 {
		clean = append(clean, '0')
	}
	n, _ := hex.Decode(clean, clean)
	return clean[:n]
}

func unescapeName(word []byte) name {
	if bytes.IndexByte(word, '#') < 0 {
		return name(word)
	}
	var out []byte
	for i := 0; i < len(word); i++ {
		if word[i] == '#' && i+2 < len(word) {
			out, i = append(out, fromHex(word[i+1:i+3])...), i+2
		} else {
			out = append(out, word[i])
		}
	}
	return name(out)
}
