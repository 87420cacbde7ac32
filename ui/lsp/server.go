// Package lsp serves the checker to editors, over the Language Server Protocol.
package lsp

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/url"
	"path/filepath"
	"slices"

	"ax/internal/app"
)

// params has the fields of every method that is served.
type params struct {
	RootURI          string   `json:"rootUri"`
	WorkspaceFolders []folder `json:"workspaceFolders"`
	Capabilities     struct {
		General struct {
			PositionEncodings []encoding `json:"positionEncodings"`
		} `json:"general"`
	} `json:"capabilities"`
	TextDocument struct {
		URI     string `json:"uri"`
		Version int    `json:"version"`
		Text    string `json:"text"`
	} `json:"textDocument"`
	ContentChanges []struct {
		Text string `json:"text"`
	} `json:"contentChanges"`
	Position position `json:"position"`
	Range    extent   `json:"range"`
}

type folder struct {
	URI string `json:"uri"`
}

type server struct {
	app       *app.App
	version   string
	workspace string   // for a file in none of the folders
	folders   []string // the editor's
	out       io.Writer
	encoding  encoding
	documents map[string]*document // by URI
	stale     bool                 // a text has changed since the last diagnostics
	shutDown  bool
}

var errExit = errors.New("the editor sent exit without shutdown")

// Serve answers an editor until it says to exit, its input ends or ctx does.
func Serve(ctx context.Context, a *app.App, workspace, version string, in io.Reader, out io.Writer) error {
	s := &server{app: a, version: version, workspace: workspace, out: out, encoding: encodings[0], documents: map[string]*document{}}
	frames := make(chan []byte, 16)
	var readErr error
	go func() {
		defer close(frames)
		for reader := bufio.NewReader(in); ; {
			var frame []byte
			if frame, readErr = readFrame(reader); readErr != nil {
				return
			}
			frames <- frame
		}
	}()
	for {
		var err error
		select {
		case <-ctx.Done():
			return nil
		case frame, isOpen := <-frames:
			if isOpen {
				err = s.receive(frame)
			} else if errors.Is(readErr, io.EOF) {
				return nil
			} else {
				return readErr
			}
		}
		if err == nil && s.stale && len(frames) == 0 { // of a burst of keys, only the last is checked
			err = s.publishAll()
		}
		if errors.Is(err, errExit) && s.shutDown {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func (s *server) receive(frame []byte) error {
	var m message
	var p params
	if err := json.Unmarshal(frame, &m); err != nil {
		return writeFrame(s.out, object{"id": nil, "error": refusal{parseError, err.Error()}})
	}
	if len(m.Params) > 0 {
		if err := json.Unmarshal(m.Params, &p); err != nil && m.ID == nil {
			return nil
		} else if err != nil {
			return writeFrame(s.out, object{"id": m.ID, "error": refusal{invalidParams, err.Error()}})
		}
	}
	if m.ID == nil {
		return s.notice(m.Method, p)
	}
	result, refused := s.answer(m.Method, p)
	if refused != nil {
		return writeFrame(s.out, object{"id": m.ID, "error": refused})
	}
	return writeFrame(s.out, object{"id": m.ID, "result": result})
}

func (s *server) notice(method string, p params) error {
	uri := p.TextDocument.URI
	switch d := s.documents[uri]; {
	case method == "exit":
		return errExit
	case method == "textDocument/didOpen":
		d = &document{uri: uri, version: p.TextDocument.Version, path: cmp.Or(pathOf(uri), filepath.Join(s.workspace, url.QueryEscape(uri)+".yaml"))}
		d.set(p.TextDocument.Text)
		s.documents[uri], s.stale = d, true
	case d == nil:
	case method == "textDocument/didChange" && len(p.ContentChanges) > 0:
		d.set(p.ContentChanges[len(p.ContentChanges)-1].Text)
		d.version, s.stale = p.TextDocument.Version, true
	case method == "textDocument/didSave":
		s.stale = true
	case method == "textDocument/didClose":
		delete(s.documents, uri)
		s.stale = true
		return s.publish(d, nil)
	}
	return nil
}

func (s *server) answer(method string, p params) (any, *refusal) {
	switch method {
	case "initialize":
		return s.initialize(p), nil
	case "shutdown":
		s.shutDown = true
		return nil, nil
	}
	feature := map[string]func(*document, app.Editing, params) any{
		"textDocument/completion": s.complete, "textDocument/hover": s.hover, "textDocument/codeAction": s.fixes,
	}[method]
	d := s.documents[p.TextDocument.URI]
	if feature == nil {
		return nil, &refusal{methodNotFound, "ax does not serve " + method}
	} else if d == nil {
		return nil, nil
	}
	editing, err := s.editing(d)
	if err != nil {
		return nil, &refusal{requestFailed, err.Error()}
	}
	return feature(d, editing, p), nil
}

func (s *server) initialize(p params) object {
	for _, f := range append(p.WorkspaceFolders, folder{p.RootURI}) {
		if path := pathOf(f.URI); path != "" {
			s.folders = append(s.folders, path)
		}
	}
	slices.SortFunc(s.folders, func(a, b string) int { return len(b) - len(a) })
	offered := p.Capabilities.General.PositionEncodings
	if at := slices.IndexFunc(offered, func(e encoding) bool { return slices.Contains(encodings, e) }); at >= 0 {
		s.encoding = offered[at]
	}
	const wholeText = 1
	return object{
		"serverInfo": object{"name": "ax", "version": s.version},
		"capabilities": object{
			"positionEncoding":   s.encoding,
			"textDocumentSync":   object{"openClose": true, "change": wholeText, "save": true},
			"completionProvider": object{"triggerCharacters": []string{"."}},
			"hoverProvider":      true,
			"codeActionProvider": true,
		},
	}
}

// editing is made anew each time, so that a change to the configuration, the trust or a child's file counts at once.
func (s *server) editing(d *document) (app.Editing, error) {
	unsaved := map[string]string{}
	for _, open := range s.documents {
		unsaved[open.path] = open.text
	}
	for _, folder := range s.folders {
		if inside, err := filepath.Rel(folder, d.path); err == nil && filepath.IsLocal(inside) {
			return s.app.Edit(folder, unsaved)
		}
	}
	return s.app.Edit(s.workspace, unsaved)
}
