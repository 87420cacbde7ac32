package secret

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"html"
	"net/url"
	"slices"
	"strings"
	"unicode/utf16"

	"ax/dsl/value"
)

const (
	plainForm = "plain"
	// shortestPiece is the size below which a part of a secret says too little to be worth finding.
	shortestPiece = 8
)

// form is one way in which a secret may be spelt. Journals hold the ids, so their meanings never change.
type form struct{ id, text string }

// formsOf lists the spellings, the likeliest first.
func formsOf(secret string) []form {
	escaped := escapeJSON(secret)
	query := url.QueryEscape(secret)
	forms := []form{
		{plainForm, secret},
		{"trimmed", strings.TrimSpace(secret)},
		{"crlf", strings.ReplaceAll(strings.ReplaceAll(strings.TrimSpace(secret), "\r\n", "\n"), "\n", "\r\n")},
		{"json", escaped},
		{"json_twice", escapeJSON(escaped)},
		{"json_ascii", escapeUnicode(escaped, func(r rune) bool { return r > 0x7f })},
		{"json_html", escapeUnicode(escaped, func(r rune) bool { return strings.ContainsRune("<>&", r) })},
		{"json_slash", strings.ReplaceAll(escaped, "/", `\/`)},
		{"query", query},
		{"percent", strings.ReplaceAll(query, "+", "%20")},
		{"path", url.PathEscape(secret)},
		{"percent_path", strings.NewReplacer("+", "%20", "%2F", "/").Replace(query)},
		{"html", html.EscapeString(secret)},
		{"shell", strings.ReplaceAll(secret, "'", `'\''`)},
		{"hex", hex.EncodeToString([]byte(secret))},
		{"utf16", littleEndian(secret)},
		{"base64", base64.StdEncoding.EncodeToString([]byte(secret))},
	}
	return slices.Concat(forms, base64Pieces(secret), lines(secret))
}

func escapeJSON(text string) string {
	quoted, _ := value.AppendJSON(nil, text)
	return string(quoted[1 : len(quoted)-1])
}

func escapeUnicode(text string, wanted func(rune) bool) string {
	var b strings.Builder
	for _, r := range text {
		if !wanted(r) {
			b.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&b, `\u%04x`, unit)
		}
	}
	return b.String()
}

func littleEndian(text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = append(data, byte(unit), byte(unit>>8))
	}
	return string(data)
}

// base64Pieces finds a secret inside longer data, such as user:password. It may start at any of three
// offsets, and at each only the characters that no neighbouring byte affects are the same every time.
func base64Pieces(secret string) (forms []form) {
	add := func(text, format string, args ...any) {
		if len(text) >= shortestPiece {
			forms = append(forms, form{fmt.Sprintf(format, args...), text})
		}
	}
	for offset := range 3 {
		data := append(make([]byte, offset), secret...)
		from, to := (offset*8+5)/6, len(data)*8/6
		standard := base64.RawStdEncoding.EncodeToString(data)[from:to]
		add(standard, "base64_%d", offset)
		add(base64.RawURLEncoding.EncodeToString(data)[from:to], "base64url_%d", offset)
		// The base64 program and openssl break their lines, at places that these pieces mostly miss.
		const piece = 12
		for at := 0; len(standard) > 2*piece && at < len(standard); at += piece {
			add(standard[at:min(at+piece, len(standard))], "base64_%d_%d", offset, at)
		}
	}
	return forms
}

// lines finds a secret of several lines when they come one by one, as from grep.
func lines(secret string) (forms []form) {
	for i, line := range strings.Split(secret, "\n") {
		isArmour := strings.HasPrefix(line, "-----") // the same in every key and certificate
		if line = strings.TrimSpace(line); len(line) >= shortestPiece && !isArmour {
			forms = append(forms, form{fmt.Sprint("line_", i+1), line})
		}
	}
	return forms
}
