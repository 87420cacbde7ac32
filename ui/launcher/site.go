package launcher

import (
	"context"
	"crypto/rand"
	"embed"
	"io/fs"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"ax/ui/web/theme"
)

//go:embed page/*.html page/*.css page/*.js
var page embed.FS

const (
	longestEvent = 8 << 20
	// longestWait ends a request for the next view before a web view would give up on it.
	longestWait = 20 * time.Second
	policy      = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)

// Site serves the page to a web view, which must start at path. No port is opened for it.
// The path is a secret, since the other windows of the process can reach the same handler.
func (l *Launcher) Site() (path string, site http.Handler) {
	files, _ := fs.Sub(page, "page") // the name is valid
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(files))
	mux.HandleFunc("GET /themes.css", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/css; charset=utf-8")
		_, _ = w.Write(theme.CSS(l.app.Home))
	})
	mux.HandleFunc("GET /view", func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), longestWait)
		defer cancel()
		l.speak(r.URL.Query().Get("language"))
		after, _ := strconv.Atoi(r.URL.Query().Get("after"))
		writeView(w, l.Await(ctx, after))
	})
	mux.HandleFunc("POST /event", func(w http.ResponseWriter, r *http.Request) {
		var e Event
		if err := json.UnmarshalRead(http.MaxBytesReader(w, r.Body, longestEvent), &e, jsontext.AllowInvalidUTF8(true)); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		writeView(w, l.Handle(e))
	})
	mux.HandleFunc("GET /picture/{name}", l.servePicture)

	prefix := "/" + rand.Text()
	inner := http.StripPrefix(prefix, mux)
	return prefix + "/", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("Cache-Control", "no-store") // the clipboard's pictures must not reach the disk
		// Windows takes these types from its registry, where other programs often spoil them.
		if mediaType, isKnown := mediaTypes[extension(r.URL.Path)]; isKnown {
			w.Header().Set("Content-Type", mediaType)
		}
		inner.ServeHTTP(w, r)
	})
}

var mediaTypes = map[string]string{".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8"}

func writeView(w http.ResponseWriter, v View) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.MarshalWrite(w, v, jsontext.AllowInvalidUTF8(true)) // a file's name need not be UTF-8
}

func (l *Launcher) servePicture(w http.ResponseWriter, r *http.Request) {
	rows := l.View().Rows
	picture := item(rows, slices.IndexFunc(rows, func(row Row) bool { return row.Image == "picture/"+r.PathValue("name") })).picture
	if picture == nil {
		http.NotFound(w, r)
		return
	}
	data, err := picture(r.URL.Query().Has("whole"))
	if err != nil {
		http.NotFound(w, r)
		return
	}
	mediaType := http.DetectContentType(data)
	if mediaType[:5] == "text/" { // which an <img> shows without running its scripts
		mediaType = "image/svg+xml"
	}
	w.Header().Set("Content-Type", mediaType)
	_, _ = w.Write(data)
}
