package web

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ax/dsl/value"
	"ax/internal/app"
	"ax/internal/app/daemon"
	"ax/internal/app/live"
)

// served is a daemon with a home and a workspace of its own.
type served struct {
	testing.TB
	app     *app.App
	address daemon.Address
	work    string
}

func serve(t testing.TB) served {
	t.Setenv("AX_HOME", filepath.Join(t.TempDir(), "home"))
	a, err := app.New()
	if err != nil {
		t.Fatal(err)
	}
	work := t.TempDir()
	d, err := daemon.Start(live.New(a), daemon.Settings{Site: Site(work), Notify: func(string, string) {}, Log: io.Discard})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = d.Close(), a.Close() })
	return served{t, a, d.Address, work}
}

func (s served) write(path, content string) string {
	s.Helper()
	if !filepath.IsAbs(path) {
		path = filepath.Join(s.work, path)
	}
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		s.Fatal(err)
	}
	return path
}

// send makes a request such as "GET /api/runs". Headers come in pairs, and take the place of the token.
func (s served) send(ctx context.Context, line, body string, headers ...string) *http.Response {
	s.Helper()
	method, path, _ := strings.Cut(line, " ")
	request, err := http.NewRequestWithContext(ctx, method, s.address.URL+path, strings.NewReader(body))
	if err != nil {
		s.Fatal(err)
	}
	request.Header.Set("Authorization", "Bearer "+s.address.Token)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = cmp.Or(request.Header.Get("Host"), request.Host)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		s.Fatal(err)
	}
	return response
}

// reply is the body of an answer.
type reply struct {
	testing.TB
	text   string
	header http.Header
}

func (s served) expect(status int, line, body string, headers ...string) reply {
	s.Helper()
	response := s.send(s.Context(), line, body, headers...)
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	if response.StatusCode != status {
		s.Fatalf("%s: status %d, want %d: %s", line, response.StatusCode, status, text)
	}
	return reply{s, string(text), response.Header}
}

func (r reply) has(parts ...string) reply {
	r.Helper()
	for _, part := range parts {
		if !strings.Contains(r.text, part) {
			r.Errorf("%s is missing from %s", part, r.text)
		}
	}
	return r
}

func (r reply) lacks(parts ...string) reply {
	r.Helper()
	for _, part := range parts {
		if strings.Contains(r.text, part) {
			r.Errorf("%s is in %s", part, r.text)
		}
	}
	return r
}

func (r reply) field(name string) string {
	parsed, _ := value.ParseJSON([]byte(r.text))
	fields, _ := parsed.(value.Map)
	return value.Field[string](fields, name)
}

// listen opens the stream, and gives a function that waits for an event with all these parts.
func (s served) listen(query string) (await func(parts ...string) reply) {
	ctx, cancel := context.WithTimeout(s.Context(), time.Minute)
	response := s.send(ctx, "GET /api/events?"+query, "")
	s.Cleanup(func() { cancel(); response.Body.Close() })
	lines := bufio.NewReader(response.Body)
	return func(parts ...string) reply {
		s.Helper()
	events:
		for {
			line, err := lines.ReadString('\n')
			if err != nil {
				s.Fatalf("no event had %q: %v", parts, err)
			}
			for _, part := range parts {
				if !strings.Contains(line, part) {
					continue events
				}
			}
			return reply{s, line, nil}
		}
	}
}

func quoted(text string) string {
	data, _ := value.AppendJSON(nil, text)
	return string(data)
}

func (s served) play(playbook string) string {
	s.Helper()
	return s.expect(200, "POST /api/runs", fmt.Sprintf(`{"playbook": %s, "wait": true}`, quoted(s.write("play.yaml", playbook)))).field("run")
}
