package system_test

import (
	"context"
	"encoding/base64"
	"io"
	"mime"
	"mime/multipart"
	"net"
	"net/mail"
	"net/textproto"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/tools"
	"ax/tools/system"
)

// post stands in for the network: each connection leads to an SMTP server in memory, which seems to be at peer.
type post struct {
	tools.Dialer
	peer  string
	heard chan string // all of each conversation
}

type pipeTo struct {
	net.Conn
	peer string
}

func (p pipeTo) RemoteAddr() net.Addr { return &net.TCPAddr{IP: net.ParseIP(p.peer), Port: 25} }

func (p *post) DialContext(context.Context, string, string) (net.Conn, error) {
	ours, theirs := net.Pipe()
	go func() {
		var heard strings.Builder
		conn := textproto.NewConn(theirs)
		for reply := "220 ready"; conn.PrintfLine("%s", reply) == nil; {
			line, _ := conn.ReadLine()
			heard.WriteString(line + "\n")
			switch reply = "250 ok"; {
			case strings.HasPrefix(line, "EHLO"):
				reply = "250-hello\r\n250 AUTH PLAIN"
			case strings.HasPrefix(line, "AUTH"):
				reply = "235 welcome"
			case strings.Contains(line, "nobody@"):
				reply = "550 no such user"
			case line == "DATA":
				_ = conn.PrintfLine("354 go on")
				_, _ = io.Copy(&heard, conn.DotReader())
			}
		}
		p.heard <- heard.String()
	}()
	return pipeTo{ours, p.peer}, nil
}

func newPost(t *testing.T, peer string, server system.MailServer) (*bench, chan string) {
	b, p := newBench(t), &post{peer: peer, heard: make(chan string, 10)}
	server.Host, server.From = "mail", "김철수 <kim@example.com>"
	b.call.Network, b.session.Mail = p, func() (system.MailServer, error) { return server, nil }
	return b, p.heard
}

func messageIn(t *testing.T, heard string) *mail.Message {
	_, data, _ := strings.Cut(strings.TrimSuffix(heard, "QUIT\n"), "\nDATA\n")
	for line := range strings.Lines(data) {
		if len(line) > 998 || strings.ContainsFunc(line, func(r rune) bool { return r > '~' }) {
			t.Fatalf("not a line of mail: %q", line)
		}
	}
	message, err := mail.ReadMessage(strings.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return message
}

func TestMailWithAnAttachment(t *testing.T) {
	b, heard := newPost(t, "127.0.0.1", system.MailServer{})
	b.write("주간 보고.csv", "a,b\n")
	sent := b.run("email_send", "to", "이영희 <lee@example.com>; park@example.com", "bcc", "boss@example.org", "subject", "보고", "body", "안녕\n.\n", "attachments", "주간 보고.csv")
	b.equal([]any{sent.Get("recipients"), b.touched}, []any{[]any{"lee@example.com", "park@example.com", "boss@example.org"}, true})
	conversation := <-heard
	b.equal(strings.Count(conversation, "boss@"), 1) // in the envelope only
	message := messageIn(t, conversation)
	_, parameters, _ := mime.ParseMediaType(message.Header.Get("Content-Type"))
	parts := multipart.NewReader(message.Body, parameters["boundary"])
	for _, want := range [][]string{{"", "안녕\r\n.\r\n"}, {"주간 보고.csv", "a,b\n"}} {
		part, err := parts.NextPart()
		if err != nil {
			t.Fatal(err)
		}
		content, _ := io.ReadAll(base64.NewDecoder(base64.StdEncoding, part))
		b.equal([]string{part.FileName(), string(content)}, want)
	}
}

func TestAnySubjectArrivesAsItWasWritten(t *testing.T) {
	b, heard := newPost(t, "127.0.0.1", system.MailServer{})
	pieces := rapid.SampledFrom([]string{"주간 보고", " ", "a", "=?utf-8?q?x?=", "😀", `"`, "\t", strings.Repeat("long", 120)})
	rapid.Check(t, func(r *rapid.T) {
		subject := strings.TrimSpace(strings.Join(rapid.SliceOfN(pieces, 0, 8).Draw(r, "subject"), ""))
		b.run("email_send", "to", "lee@example.com", "subject", subject, "body", "")
		if got, err := new(mime.WordDecoder).DecodeHeader(messageIn(t, <-heard).Header.Get("Subject")); got != subject {
			r.Fatalf("got %q, %v", got, err)
		}
	})
}

func TestMailThatMustNotGo(t *testing.T) {
	b, heard := newPost(t, "127.0.0.1", system.MailServer{})
	refused := func(kind failure.Kind, text string, args ...any) {
		t.Helper()
		all := value.Merge(value.MapOf("to", "lee@example.com", "subject", "s", "body", "b"), value.MapOf(args...))
		var pairs []any
		for name, v := range all.All() {
			pairs = append(pairs, name, v)
		}
		b.fails(kind, text, "email_send", pairs...)
	}
	refused(failure.Input, "one line", "subject", "hi\r\nBcc: x@example.org")
	for _, to := range []string{"a@example.com\r\nBcc: x@example.org", "lee", `"x@example.org"@example.com`, "x%example.org@example.com", "=?utf-8?q?a=0D=0Ab?= <a@example.com>"} {
		refused(failure.Input, "not an address", "to", to)
	}
	refused(failure.Input, "no recipient", "to", []any{})
	refused(failure.Tool, "missing.xlsx", "attachments", "missing.xlsx")
	refused(failure.Tool, "nobody@example.com, so nothing was sent: 550", "cc", "nobody@example.com")
	b.equal([]bool{strings.Contains(<-heard, "DATA"), b.touched}, []bool{false, false})

	for security, text := range map[string]string{"": "offers no STARTTLS", "none": "no password over plain text"} {
		b, heard = newPost(t, "192.0.2.1", system.MailServer{User: "kim", Password: "hunter2", Security: security})
		refused(map[string]failure.Kind{"": failure.Tool, "none": failure.Denied}[security], text)
		b.equal(strings.Contains(<-heard, "AUTH"), false)
	}
	b = newBench(t)
	refused(failure.Input, "no mail server is set")
}
