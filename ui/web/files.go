package web

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/html"

	"ax/internal/app"
	"ax/internal/text"
	"ax/tools"
)

// passLife is how long the address of a file works. An image or a frame cannot send the key, so its address is signed.
const passLife = 10 * time.Minute

// filePolicy gives a file an origin of its own, with no script and no network, even if it is opened in a tab.
const filePolicy = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'self'"

func within(folder, path string) (inside string, ok bool) {
	inside, err := filepath.Rel(folder, path)
	return inside, err == nil && filepath.IsLocal(inside)
}

// openIn opens a file of a workspace. No link leads out of it, nor into ax's own folder.
func (s *site) openIn(workspace, path string) (*os.File, fs.FileInfo, error) {
	folder, home := tools.Follow(workspace), tools.Follow(s.app.Home)
	resolved := tools.Follow((&tools.Call{Dir: folder}).Locate(path))
	inside, isInside := within(folder, resolved)
	if _, isOwn := within(home, resolved); !isInside || isOwn {
		return nil, nil, refusal{http.StatusForbidden, fmt.Errorf("%s is not a file of the workspace %s", path, workspace)}
	}
	info, err := os.Stat(resolved)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, refusal{http.StatusNotFound, fmt.Errorf("%s is no longer there", path)}
	} else if err != nil || !info.Mode().IsRegular() {
		return nil, nil, app.Invalid(errors.Join(fmt.Errorf("%s is not a file that can be read", path), err))
	}
	file, err := os.OpenInRoot(folder, inside)
	return file, info, err
}

func (s *site) readIn(workspace, path string, limit int64) ([]byte, error) {
	file, info, err := s.openIn(workspace, path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info.Size() > limit {
		return nil, app.Invalid(fmt.Errorf("%s is larger than the limit of %d MB for a preview", path, limit>>20))
	}
	return io.ReadAll(io.LimitReader(file, limit))
}

func (s *site) fileURL(workspace, path string) string {
	pass := strings.Join([]string{strconv.FormatInt(time.Now().Add(passLife).Unix(), 10), workspace, path}, "\x00")
	return "/files/" + seal(s.gate.browserKey, "file", pass) + "/" + url.PathEscape(filepath.Base(path))
}

func isHTML(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return extension == ".html" || extension == ".htm"
}

func (s *site) serveFile(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", filePolicy)
	if err := s.writeFile(w, r); err != nil {
		refuse(w, err)
	}
}

func (s *site) writeFile(w http.ResponseWriter, r *http.Request) error {
	pass, isOurs := unseal(s.gate.browserKey, "file", r.PathValue("pass"))
	parts := strings.SplitN(pass, "\x00", 3)
	if until, _ := strconv.ParseInt(parts[0], 10, 64); !isOurs || time.Now().Unix() > until {
		return refusal{http.StatusForbidden, errors.New("this address has expired: open the file's preview again")}
	}
	workspace, path, downloads := parts[1], parts[2], r.URL.Query().Has("download")
	if isHTML(path) && !downloads {
		data, err := s.readIn(workspace, path, largestPreviewed)
		if err != nil {
			return err
		}
		return writeQuietPage(w, data)
	}
	file, info, err := s.openIn(workspace, path)
	if err != nil {
		return err
	}
	defer file.Close()
	if w.Header().Set("Content-Type", contentType(strings.ToLower(path))); downloads || !isImage(path) {
		w.Header().Set("Content-Type", "application/octet-stream")
		w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": filepath.Base(path)}))
	}
	http.ServeContent(w, r, "", info.ModTime(), file)
	return nil
}

// writeQuietPage leaves out what makes a browser look up or connect to a host ahead of need, which no policy stops.
func writeQuietPage(w http.ResponseWriter, data []byte) error {
	content, _, err := text.Decode(data)
	if err != nil {
		return app.Invalid(err)
	}
	root, err := html.ParseWithOptions(strings.NewReader(content), html.ParseOptionEnableScripting(false))
	if err != nil {
		return app.Invalid(err)
	}
	for _, node := range slices.Collect(root.Descendants()) {
		if node.Type == html.ElementNode && slices.Contains([]string{"link", "meta", "base", "script", "iframe", "frame", "object", "embed"}, node.Data) {
			node.Parent.RemoveChild(node)
		}
		node.Attr = slices.DeleteFunc(node.Attr, func(a html.Attribute) bool {
			return a.Key == "href" && !strings.HasPrefix(a.Val, "#") && (node.Data != "image" || !strings.HasPrefix(a.Val, "data:"))
		})
	}
	w.Header().Set("Content-Type", contentType(".html"))
	return html.Render(w, root)
}
