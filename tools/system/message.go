package system

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"mime"
	"net/http"
	"net/mail"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"ax/engine/failure"
	"ax/tools"
)

const attachmentLimit = 50 << 20 // of all together

// compose writes a mail in 7 bits and short lines, which every server takes.
func compose(call *tools.Call, args mailArgs, sender *mail.Address, to recipients) (id string, message []byte, err error) {
	subject := strings.TrimSpace(args.Subject)
	if hasControl(subject) {
		return "", nil, failure.New(failure.Input, "subject must be one line")
	}
	id = "<" + rand.Text() + "@" + domainOf(sender.Address) + ">"
	var m letter
	m.header("From", sender.String())
	m.addresses("To", to.to)
	m.addresses("Cc", to.cc)
	m.header("Subject", encodeWords(subject, "\r\n "))
	m.header("Date", time.Now().Format(time.RFC1123Z))
	m.header("Message-ID", id)
	m.header("MIME-Version", "1.0")

	parts := []func(){func() { m.text("plain", args.Body) }}
	if args.HTML != "" {
		plain := parts[0]
		parts[0] = func() { m.multipart("alternative", plain, func() { m.text("html", args.HTML) }) }
	}
	size := 0
	for _, path := range args.Attachments {
		data, err := call.ReadFile(path, attachmentLimit)
		if size += len(data); err == nil && size > attachmentLimit {
			err = failure.New(failure.Limit, "the attachments are larger than %d MB in all", attachmentLimit>>20)
		}
		if err != nil {
			return "", nil, err
		}
		parts = append(parts, func() { m.attach(norm.NFC.String(filepath.Base(path)), data) })
	}
	m.Grow(size*7/5 + 1024)
	m.multipart("mixed", parts...)
	return id, m.Bytes(), nil
}

type letter struct{ bytes.Buffer }

func (m *letter) header(name, content string) { fmt.Fprintf(m, "%s: %s\r\n", name, content) }

func (m *letter) addresses(name string, list []*mail.Address) {
	var spelled []string
	for _, address := range list {
		spelled = append(spelled, address.String())
	}
	if len(list) > 0 {
		m.header(name, strings.Join(spelled, ",\r\n "))
	}
}

// encodeWords is RFC 2047. Unlike package mime, it also encodes ASCII that is too long for a line, or that looks encoded.
func encodeWords(text, separator string) string {
	const longestPlain, longestWord = 900, 39
	if len(text) < longestPlain && !strings.Contains(text, "=?") && !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return text
	}
	var words []string
	for text = strings.ToValidUTF8(text, "\uFFFD"); text != ""; {
		end := min(len(text), longestWord)
		for end < len(text) && !utf8.RuneStart(text[end]) {
			end--
		}
		words, text = append(words, "=?UTF-8?B?"+base64.StdEncoding.EncodeToString([]byte(text[:end]))+"?="), text[end:]
	}
	return strings.Join(words, separator)
}

func (m *letter) multipart(kind string, parts ...func()) {
	if len(parts) == 1 {
		parts[0]()
		return
	}
	boundary := "ax-" + rand.Text()
	m.header("Content-Type", fmt.Sprintf("multipart/%s; boundary=%s", kind, boundary))
	for _, part := range parts {
		m.WriteString("\r\n--" + boundary + "\r\n")
		part()
	}
	m.WriteString("\r\n--" + boundary + "--\r\n")
}

func (m *letter) text(kind, content string) {
	m.header("Content-Type", "text/"+kind+"; charset=UTF-8")
	m.content([]byte(strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n").Replace(content)))
}

// attach names the file twice: as the standard says, and as older Outlook and groupware read it.
func (m *letter) attach(name string, data []byte) {
	kind, _, _ := strings.Cut(cmp.Or(mime.TypeByExtension(filepath.Ext(name)), http.DetectContentType(data)), ";")
	if strings.HasPrefix(kind, "message/") || kind == "application/zip" { // the one may not be in base64, and the other may be Office's
		kind = "application/octet-stream"
	}
	m.header("Content-Type", mime.FormatMediaType(kind, map[string]string{"name": encodeWords(name, " ")}))
	m.header("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	m.content(data)
}

func (m *letter) content(data []byte) {
	const bytesALine = 57
	m.WriteString("Content-Transfer-Encoding: base64\r\n\r\n")
	for line := range slices.Chunk(data, bytesALine) {
		m.Write(append(base64.StdEncoding.AppendEncode(m.AvailableBuffer(), line), '\r', '\n'))
	}
}
