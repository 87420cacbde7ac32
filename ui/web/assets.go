package web

import (
	"bytes"
	"cmp"
	"embed"
	"net/http"
	"path"
	"time"

	"ax/internal/journal"
	"ax/ui/web/theme"
)

//go:embed assets
var assets embed.FS

func serveAsset(w http.ResponseWriter, r *http.Request) {
	name := cmp.Or(r.URL.Path[1:], "index.html")
	content, err := assets.ReadFile("assets/" + name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	serveContent(w, r, name, content)
}

func (s *site) serveThemes(w http.ResponseWriter, r *http.Request) {
	serveContent(w, r, "theme.css", theme.CSS(s.app.Home))
}

func serveContent(w http.ResponseWriter, r *http.Request, name string, content []byte) {
	w.Header().Set("Content-Type", contentType(name))
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("ETag", `"`+journal.Hash(content)[:20]+`"`)
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
}

// contentType does not ask package mime, as that believes the Windows registry, where .js is often text/plain.
func contentType(name string) string {
	switch extension := path.Ext(name); extension {
	case ".html", ".css":
		return "text/" + extension[1:] + "; charset=utf-8"
	case ".js":
		return "text/javascript; charset=utf-8"
	case ".svg":
		return "image/svg+xml"
	case ".jpg":
		return "image/jpeg"
	case ".png", ".jpeg", ".gif", ".webp", ".bmp":
		return "image/" + extension[1:]
	}
	return "application/octet-stream"
}
