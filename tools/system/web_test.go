package system_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/korean"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/tools"
)

func serve(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	t.Cleanup(server.CloseClientConnections) // under Wine, a write to a client that has left never ends
	return server
}

func newSite(t *testing.T, handler http.HandlerFunc) (b *bench, address string) {
	server := serve(t, handler)
	return newBench(t, server.Listener.Addr().String()), server.URL
}

func echo(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	switch r.URL.Path {
	case "/busy":
		w.Header().Set("Retry-After", "7")
		http.Error(w, "slow down", http.StatusTooManyRequests)
	case "/hang":
		<-r.Context().Done()
	case "/huge":
		_, _ = w.Write(make([]byte, 17<<20))
	case "/to":
		http.Redirect(w, r, r.FormValue("url"), http.StatusFound)
	default:
		fmt.Fprintf(w, "[%q,%q,%q,%q,%q]", r.Method, r.URL.RawQuery, r.Header.Get("Content-Type"), r.Header.Get("X-Key")+r.Referer(), body)
	}
}

func TestHTTPRequests(t *testing.T) {
	b, site := newSite(t, echo)
	got := b.run("http_tool", "url", site+"?a=한 b", "query", value.MapOf("q", "x&y=z", "n", []any{1, 2}), "headers", value.MapOf("x-key", 42))
	b.equal([]any{got.Get("status"), got.Get("data"), b.touched}, []any{200, []any{"GET", "a=%ED%95%9C%20b&q=x%26y%3Dz&n=1&n=2", "", "42", ""}, false})
	b.equal(b.run("http_tool", "url", site, "json", value.MapOf("이름", 1)).Get("data"), []any{"POST", "", "application/json", "", `{"이름":1}`})
	b.equal(b.run("http_tool", "url", site, "method", "put", "form", value.MapOf("a", "b c")).Get("data"), []any{"PUT", "", "application/x-www-form-urlencoded", "", "a=b+c"})

	busy, err := b.try("http_tool", "url", site+"/busy")
	b.equal([]any{busy.Get("status"), string(failure.Of(err).Kind), failure.Of(err).RetryAfter.String()}, []any{429, "rate_limit", "7s"})
	b.fails(failure.Timeout, "stopped after", "http_tool", "url", site+"/hang", "timeout", "30ms")
	b.fails(failure.Limit, "download", "http_tool", "url", site+"/huge")
	b.fails(failure.Input, "line break", "http_tool", "url", site, "headers", value.MapOf("X-Key", "a\r\nX-More: b"))
	b.fails(failure.Input, "line break", "http_tool", "url", site, "headers", value.MapOf("A: b\r\nC", "d"))
	b.fails(failure.Input, "method", "http_tool", "url", site, "method", "GET / HTTP/1.1\r\n")
	b.fails(failure.Input, "only one", "http_tool", "url", site, "json", 1, "body", "x")
	b.broken = errJournal
	b.fails(failure.Tool, errJournal.Error(), "http_tool", "url", site, "method", "DELETE")
}

func TestRedirectsAndTheMode(t *testing.T) {
	first, second := serve(t, echo), serve(t, echo)
	unlisted := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the unlisted server was reached") })
	elsewhere := strings.Replace(second.URL, "127.0.0.1", "localhost", 1)
	b := newBench(t, first.Listener.Addr().String(), strings.TrimPrefix(elsewhere, "http://"))
	b.fails(failure.Denied, "allow_hosts", "web_fetch", "url", unlisted.URL)
	b.fails(failure.Denied, "allow_hosts", "download", "url", first.URL+"/to?url="+unlisted.URL, "path", "x")
	keyAt := func(target string) any {
		return value.Field[[]any](b.run("http_tool", "url", first.URL+"/to?url="+target, "headers", value.MapOf("X-Key", "k")), "data")[3]
	}
	b.equal([]any{keyAt(first.URL), keyAt(elsewhere)}, []any{"k", ""})

	b.session.Denied = func(_ context.Context, _ *tools.Call, tool, subject string) error {
		return failure.New(failure.Denied, "%s@%s", tool, subject)
	}
	b.fails(failure.Denied, "web_fetch@localhost", "web_fetch", "url", first.URL+"/to?url="+elsewhere)
	b.call.Confine = &tools.Confinement{}
	b.fails(failure.Denied, "a call of its own: "+elsewhere, "web_fetch", "url", first.URL+"/to?url="+elsewhere)
	b.equal(b.tool("download").Subject(value.MapOf("url", "https://kim@Wiki.Example.com.:8443/x")), "wiki.example.com")
}

func TestWebFetchReadsKoreanHoweverItIsServed(t *testing.T) {
	const body = `<title>공지 사항</title><script>var x</script><nav><a href="/home">처음</a></nav>` +
		`<h1>휴무 안내</h1><p>본사는 다음 주 월요일에 쉽니다. 자세한 내용은 <a href="more?id=1&amp;p=2">여기</a>에서 확인하세요.</p>`
	var kind, page string
	b, site := newSite(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", kind)
		fmt.Fprint(w, page)
	})
	legacy, _ := korean.EUCKR.NewEncoder().String(body)
	padding := "<!--" + strings.Repeat(" ", 2000) + "-->"
	for _, served := range [][2]string{
		{"text/html; charset=euc-kr", legacy}, {"text/html", `<meta charset="ks_c_5601-1987">` + legacy}, {"text/html; charset=MS949", legacy},
		{"text/html; charset=ISO-8859-1", legacy}, {"text/html", padding + legacy}, {"text/html", padding + body}, {"text/html", "\uFEFF" + body},
		{"text/html; charset=utf-8", body},
	} {
		kind, page = served[0], served[1]
		got := b.run("web_fetch", "url", site+"/notice/1")
		b.equal([]any{got.Get("title"), strings.TrimSpace(value.Field[string](got, "text"))},
			[]any{"공지 사항", "# 휴무 안내\n\n본사는 다음 주 월요일에 쉽니다. 자세한 내용은 여기에서 확인하세요."})
	}
	links := value.Field[[]any](b.run("web_fetch", "url", site+"/notice/1", "links", true), "links")
	b.equal(links[1], value.MapOf("text", "여기", "url", site+"/notice/more?id=1&p=2"))
	kind, page = "text/plain", "a <b>\n"
	b.equal(b.run("web_fetch", "url", site).Get("text"), page)
}

func TestDownloadIsWholeOrNothing(t *testing.T) {
	content := strings.Repeat("0123456789", 200_000)
	b, site := newSite(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/cut":
			w.Header().Set("Content-Length", "3000000")
		case "/missing":
			w.WriteHeader(http.StatusNotFound)
		}
		fmt.Fprint(w, content)
	})
	b.write("file", "old")
	b.fails(failure.Unavailable, "unexpected EOF", "download", "url", site+"/cut", "path", "file")
	b.fails(failure.Tool, "404", "download", "url", site+"/missing", "path", "file")
	b.fails(failure.Limit, "max_mb", "download", "url", site, "path", "file", "max_mb", 1)
	b.fails(failure.Tool, "not saved", "download", "url", site, "path", "file", "sha256", "00")
	left, _ := os.ReadDir(b.call.Dir)
	b.equal([]any{len(left), b.read("file")}, []any{1, "old"})
	sum := fmt.Sprintf("%x", sha256.Sum256([]byte(content)))
	b.equal(b.run("download", "url", site, "path", "새/file", "sha256", sum), value.MapOf("path", "새/file", "bytes", len(content), "sha256", sum))
	b.equal(b.read("새/file") == content, true)
}
