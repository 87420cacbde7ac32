package documents

import (
	"bytes"
	"context"
	"fmt"
	"net/url"
	"path/filepath"

	"ax/engine/failure"
	"ax/internal/document"
	"ax/tools"
)

const maxImageBytesInAll = 200 << 20

// imageLoader reads the images of the document at output.
type imageLoader struct {
	ctx    context.Context
	call   *tools.Call
	output string
	loaded map[string]*document.Image
	bytes  int // of every use, since a page repeats the image for each
}

// locate looks in the working folder and then beside the document, for the path as written and then as a URL spells it.
func (l *imageLoader) locate(written string) string {
	unescaped, err := url.PathUnescape(written)
	if err != nil {
		unescaped = written
	}
	for _, path := range []string{written, unescaped, filepath.Join(filepath.Dir(l.output), written), filepath.Join(filepath.Dir(l.output), unescaped)} {
		if _, err := l.call.Stat(path); err == nil {
			return path
		}
	}
	return written
}

func (l *imageLoader) load(written string) (image *document.Image, err error) {
	if image = l.loaded[written]; image == nil {
		if image, err = l.read(l.locate(written)); err != nil {
			return nil, err
		}
		if l.loaded == nil {
			l.loaded = map[string]*document.Image{}
		}
		l.loaded[written] = image
	}
	if l.bytes += len(image.Data); l.bytes > maxImageBytesInAll {
		return nil, failure.New(failure.Limit, "the images pass the limit of %d MB in all", maxImageBytesInAll>>20)
	}
	return image, l.ctx.Err()
}

func (l *imageLoader) read(path string) (*document.Image, error) {
	data, err := l.call.ReadFile(path, document.MaxImageBytes)
	if err != nil {
		return nil, err
	}
	// A browser runs and loads nothing from an SVG that is shown as an image.
	if hasExtension(path, ".svg") && bytes.Contains(data, []byte("<svg")) {
		if !hasExtension(l.output, ".html", ".htm", ".md", ".markdown") {
			return nil, invalid("%s: only HTML and Markdown can show an SVG: use a PNG, or a chart block", l.call.Rel(path))
		}
		return &document.Image{Data: data, Format: "svg"}, nil
	}
	image, err := document.NewImage(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", l.call.Rel(path), err)
	}
	return image, nil
}
