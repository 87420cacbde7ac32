package main

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/textproto"
	"strings"
)

// listen takes a free port on loopback, until the desk is cleared.
func (d *desk) listen() (listener net.Listener, port string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if d.check(err); err != nil {
		return nil, ""
	}
	d.cleanup = append(d.cleanup, func() { listener.Close() })
	return listener, fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
}

func (d *desk) freePort() string {
	listener, port := d.listen()
	if listener != nil {
		listener.Close()
	}
	return port
}

// writingTask is the one task for which the site's model makes a call.
const writingTask = "Greet-in-a-file"

// serveSite serves the desk's files, and a model that answers at once.
func (d *desk) serveSite() (url string) {
	listener, port := d.listen()
	if listener == nil {
		return ""
	}
	site := http.NewServeMux()
	site.Handle("GET /", http.FileServer(http.Dir(d.dir)))
	site.HandleFunc("GET /v1/models", listModels)
	site.HandleFunc("POST /v1/chat/completions", func(w http.ResponseWriter, r *http.Request) {
		request, _ := io.ReadAll(r.Body) // the client reports a broken one
		message := `"content":"Hello."`
		if bytes.Contains(request, []byte(writingTask)) && !bytes.Contains(request, []byte("tool_call_id")) {
			message = `"tool_calls":[{"index":0,"id":"1","function":{"name":"file_write","arguments":"{\"path\":\"out/a.txt\",\"content\":\"Hello.\"}"}}]`
		}
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(w, `data: {"choices":[{"delta":{"role":"assistant",%s},"finish_reason":"stop"}],`+
			`"usage":{"prompt_tokens":%d,"completion_tokens":2}}`+"\n\ndata: [DONE]\n\n", message, len(request)/4)
	})
	go func() { _ = http.Serve(listener, site) }() // until it is closed
	return "http://127.0.0.1:" + port
}

// serveMail takes any mail, and drops it.
func (d *desk) serveMail() (port string) {
	listener, port := d.listen()
	go func() {
		for listener != nil {
			connection, err := listener.Accept()
			if err != nil {
				return
			}
			takeMail(textproto.NewConn(connection))
		}
	}()
	return port
}

func takeMail(client *textproto.Conn) {
	defer client.Close()
	for reply := "220 ready"; client.PrintfLine("%s", reply) == nil; {
		line, err := client.ReadLine()
		switch reply = "250 ok"; {
		case err != nil:
			return
		case strings.EqualFold(line, "QUIT"):
			reply = "221 bye"
		case strings.EqualFold(line, "DATA") && client.PrintfLine("354 go on") == nil:
			_, _ = io.Copy(io.Discard, client.DotReader()) // the next read fails too
		}
	}
}
