package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	pageSize  = 4096
	lastWords = "All pages are read."
)

// instantModel speaks the chat completions API. It asks for one file a turn, and then stops.
// It counts requests and does not parse them, so that it costs both sides next to nothing.
type instantModel struct {
	turns int
	url   string

	mutex       sync.Mutex
	requests    int
	streams     bool
	size        int64 // of the last request
	first, last time.Time
	fault       error
}

func (d *desk) serveModel(turns int) *instantModel {
	for i := range turns {
		line := fmt.Sprintf("This is page %d of the notes, with \"quotes\" and 한글.\n", i)
		text := strings.Repeat(line, pageSize/len(line))
		d.write(fmt.Sprintf("pages/%d.txt", i), text+strings.Repeat(".", pageSize-len(text)))
	}
	m := &instantModel{turns: turns}
	listener, port := d.listen()
	if listener == nil {
		return m
	}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/chat/completions", m.chat)
	routes.HandleFunc("GET /v1/models", listModels)
	go func() { _ = http.Serve(listener, routes) }() // until it is closed
	m.url = "http://127.0.0.1:" + port + "/v1"
	return m
}

func listModels(w http.ResponseWriter, _ *http.Request) {
	fmt.Fprint(w, `{"data":[{"id":"instant","max_model_len":2000000}]}`)
}

func (m *instantModel) chat(w http.ResponseWriter, r *http.Request) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	var opening bytes.Buffer
	sink := io.Discard
	if m.requests == 0 {
		sink = &opening
	}
	size, err := io.Copy(sink, r.Body)
	if m.last = time.Now(); m.requests == 0 {
		m.first, m.streams = m.last, strings.Contains(strings.ReplaceAll(opening.String(), " ", ""), `"stream":true`)
	} else if size < m.size+pageSize {
		err = fmt.Errorf("request %d grew by %d bytes, so it lacks a page", m.requests+1, size-m.size)
	}
	m.fault, m.size = cmp.Or(m.fault, err), size

	message, finish := `"content":"`+lastWords+`"`, "stop"
	if m.requests < m.turns {
		message, finish = fmt.Sprintf(`"content":null,"tool_calls":[{"index":0,"id":"call_%[1]d","type":"function",`+
			`"function":{"name":"file_read","arguments":"{\"path\":\"pages/%[1]d.txt\"}"}}]`, m.requests), "tool_calls"
	}
	m.requests++
	contentType, frame, field := "application/json", "%s", "message"
	if m.streams {
		contentType, frame, field = "text/event-stream", "data: %s\n\ndata: [DONE]\n\n", "delta"
	}
	w.Header().Set("Content-Type", contentType)
	fmt.Fprintf(w, frame, fmt.Sprintf(`{"id":"reply_%d","model":"instant","choices":[{"index":0,%q:{"role":"assistant",%s},"finish_reason":%q}],`+
		`"usage":{"prompt_tokens":%d,"completion_tokens":10,"total_tokens":%d}}`, m.requests, field, message, finish, size/4, size/4+10))
}

// job times a client of the model. A turn is measured here, from the first request to the last, so no start-up is in it.
func (m *instantModel) job(command []string) job {
	return job{
		command: command,
		before: func() error {
			m.mutex.Lock()
			defer m.mutex.Unlock()
			m.requests = 0
			return nil
		},
		verify: func(stdout, stderr string) error {
			m.mutex.Lock()
			defer m.mutex.Unlock()
			if m.requests != m.turns+1 {
				return fmt.Errorf("the model got %d requests, and not %d", m.requests, m.turns+1)
			}
			return cmp.Or(m.fault, prints(lastWords)(stdout, stderr))
		},
		turn: func() time.Duration { return m.last.Sub(m.first) / time.Duration(max(1, m.turns)) },
	}
}

func (d *desk) configureModel(turns int) *instantModel {
	m := d.serveModel(turns)
	d.write("home/config.yaml", "model: bench/instant\nproviders:\n  bench:\n    kind: vllm\n    url: "+m.url+"\n")
	return m
}

// firstRequests weighs the prompt and the tools' schemas of each tab.
func firstRequests(l *lab, r row) error {
	const most = 10_000
	for _, tab := range []string{"chat", "cowork", "code"} {
		d := &desk{lab: l, dir: filepath.Join(l.root, r.name, tab)}
		m := d.configureModel(0)
		_, err := d.time(m.job(d.play("states: {greet: {agent: Hello, with: {tab: " + tab + "}}}")))
		for _, cleanup := range d.cleanup {
			cleanup()
		}
		if err != nil {
			return err
		}
		verdict := map[bool]string{true: "met", false: "**missed**"}[m.size <= most]
		printCells(r.name, r.lines[0].work+": "+tab, fmt.Sprint(m.size, " bytes"), "", "", "", "at most 10,000 bytes", verdict)
	}
	return nil
}

func axAgent(turns int) workload {
	return func(d *desk) job {
		m := d.configureModel(turns)
		return m.job(d.play(fmt.Sprintf(`states:
  read:
    agent: Read all the pages.
    with: {tools: [file_read], max_iterations: %d}
`, turns+1)))
	}
}

func langGraphAgent(turns int) workload {
	return func(d *desk) job {
		m := d.serveModel(turns)
		return m.job(d.script("agent.py", m.url, strconv.Itoa(turns)))
	}
}
