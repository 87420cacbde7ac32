package web

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"ax/internal/app"
)

// mostFolders bounds a listing. A folder past it is still reached by typing its path.
const mostFolders = 2000

// folder resolves the workspace that a request names.
func (s *site) folder(path string) (string, error) {
	if path = strings.Trim(path, `"`); !filepath.IsAbs(path) { // Explorer copies a path with quotes
		path = filepath.Join(s.workspace, path)
	}
	return app.Workspace(path)
}

func (s *site) queriedFolder(r *http.Request) (string, error) {
	return s.folder(r.URL.Query().Get("workspace"))
}

type place struct {
	Name string `json:"name"`
	Path string `json:"path"`
}

func (s *site) folders(r *http.Request) (any, error) {
	path, err := s.queriedFolder(r)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(path)
	var inside []place
	for _, entry := range entries {
		if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && len(inside) < mostFolders {
			inside = append(inside, place{entry.Name(), filepath.Join(path, entry.Name())})
		}
	}
	return map[string]any{"path": path, "parent": filepath.Dir(path), "folders": inside}, app.Invalid(err)
}
