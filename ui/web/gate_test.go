package web

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestOnlyTheUserIsServed(t *testing.T) {
	s := serve(t)
	for _, line := range []string{"GET /api/runs", "GET /api/events", "POST /api/tools/glob", "GET /api/nothing"} {
		for _, given := range []string{"", "Bearer ", "Bearer wrong", s.address.Token} {
			s.expect(401, line, "", "Authorization", given)
		}
	}
	s.expect(403, "GET /api/runs", "", "Host", "rebound.test:80")
	s.expect(403, "GET /", "", "Host", "rebound.test")
	s.expect(403, "GET /api/runs", "", "Origin", "http://127.0.0.1:1")
	s.expect(403, "GET /api/runs", "", "Origin", "null")
	s.expect(200, "GET /api/runs", "", "Origin", s.address.URL)
	s.expect(413, "POST /api/check", `{"text": "`+strings.Repeat("x", largestBody)+`"}`)
	s.expect(400, "POST /api/runs", `{"playbok": "x"}`).has("playbok")
	if policy := s.expect(200, "GET /", "", "Authorization", "").header.Get("Content-Security-Policy"); !strings.Contains(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
		t.Errorf("the policy is %q", policy)
	}
}

func TestALinkSignsInOnce(t *testing.T) {
	s := serve(t)
	link, err := url.Parse(Link(s.address, "runs/1"))
	if err != nil || strings.Contains(link.String(), s.address.Token) || link.Fragment != "/runs/1" {
		t.Fatalf("the link is %s: %v", link, err)
	}
	signIn := func(status int, ticket string) reply {
		return s.expect(status, "POST /api/session", fmt.Sprintf(`{"ticket": %q}`, ticket), "Authorization", "")
	}
	ticket := link.Query().Get("ticket")
	session := signIn(200, ticket).lacks(s.address.Token)
	if session.header.Get("Set-Cookie") != "" {
		t.Error("a cookie would go to every port")
	}
	s.expect(200, "GET /api/runs", "", "Authorization", "Bearer "+session.field("key"))
	signIn(401, ticket)
	signIn(401, seal("another key", "ticket", fmt.Sprint(time.Now().UnixMilli(), " a")))
	signIn(401, seal(s.address.Token, "ticket", fmt.Sprint(time.Now().Add(-time.Hour).UnixMilli(), " from an earlier daemon")))
}

func TestFilesComeOnlyFromTheWorkspace(t *testing.T) {
	s := serve(t)
	preview := "GET /api/runs/" + s.play("states: {a: {value: 1}}") + "/preview?path="
	outside := s.write(filepath.Join(t.TempDir(), "private.txt"), "private")
	relative, _ := filepath.Rel(s.work, outside)
	s.expect(403, preview+url.QueryEscape(outside), "")
	s.expect(403, preview+url.QueryEscape(relative), "")
	link := filepath.Join(s.work, "link.txt")
	_ = os.Symlink(outside, link) // not every user of Windows may make one
	if _, err := os.Lstat(link); err == nil {
		s.expect(403, preview+"link.txt", "")
	}
	s.expect(404, preview+"none.txt", "")
	above := s.expect(200, "POST /api/chats", `{"workspace": `+quoted(filepath.Dir(s.app.Home))+`}`).field("id")
	s.expect(403, "GET /api/chats/"+above+"/preview?path=home/ax.db", "")

	s.write("page.html", `<link rel=preconnect href=//a.test><a href=//b.test>text</a><script>run()</script>`)
	address := s.expect(200, preview+"page.html", "").field("url")
	page := s.expect(200, "GET "+address, "", "Authorization", "").has("text").lacks(".test", "script")
	if policy := page.header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "sandbox; default-src 'none'") {
		t.Errorf("the policy is %q", policy)
	}
	if download := s.expect(200, "GET "+address+"?download", "").has("<script>"); !strings.HasPrefix(download.header.Get("Content-Disposition"), "attachment") {
		t.Error("the file as it is must only be saved")
	}
	s.expect(403, "GET /files/"+seal("another key", "file", "99999999999\x00"+s.work+"\x00page.html")+"/page.html", "")
}
