// Package opc writes the zip packages that DOCX, PPTX and XLSX files are. The same parts give the same bytes.
package opc

import (
	"archive/zip"
	"bufio"
	"compress/flate"
	"fmt"
	"io"
	"path"
	"strings"
	"sync"
	"time"
)

// Names that every format uses.
const (
	Declaration = `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\n"
	Relation    = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	OfficeType  = "application/vnd.openxmlformats-officedocument."

	packageNamespace = "http://schemas.openxmlformats.org/package/2006/"
)

// Setting up a compressor costs more than packing a slide or a chart's workbook.
var compressors = sync.Pool{New: func() any {
	w, _ := flate.NewWriter(nil, flate.BestSpeed)
	return w
}}

// Writer writes a package. It keeps its first error for [Writer.Close].
type Writer struct {
	archive    *zip.Writer
	compressor *flate.Writer
	out        *bufio.Writer
	types      strings.Builder
	root       Links
	err        error
}

// NewWriter starts a package whose main part will be the one named.
func NewWriter(w io.Writer, main string) *Writer {
	p := &Writer{archive: zip.NewWriter(w), compressor: compressors.Get().(*flate.Writer), out: bufio.NewWriterSize(nil, 32<<10)}
	p.archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		p.compressor.Reset(w)
		return p.compressor, nil
	})
	p.root.Add("officeDocument", main)
	return p
}

func (p *Writer) create(name, contentType string, method uint16, write func(*bufio.Writer) error) {
	if p.err != nil {
		return
	}
	if contentType != "" {
		p.types.WriteString(`<Override PartName="/` + name + `" ContentType="` + contentType + `"/>`)
	}
	var file io.Writer
	if file, p.err = p.archive.CreateHeader(&zip.FileHeader{Name: name, Method: method, Modified: time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)}); p.err != nil {
		return
	}
	p.out.Reset(file)
	if p.err = write(p.out); p.err == nil {
		p.err = p.out.Flush()
	}
}

// Stream adds an XML part that is too large to build in memory. kind is its content type between [OfficeType] and +xml.
func (p *Writer) Stream(name, kind string, write func(*bufio.Writer) error) {
	p.create(name, OfficeType+kind+"+xml", zip.Deflate, func(out *bufio.Writer) error {
		_, _ = out.WriteString(Declaration) // Flush reports it
		return write(out)
	})
}

func (p *Writer) text(name, contentType, xml string) {
	p.create(name, contentType, zip.Deflate, func(out *bufio.Writer) error {
		_, err := out.WriteString(Declaration + xml)
		return err
	})
}

// Part adds an XML part. kind is as for [Writer.Stream].
func (p *Writer) Part(name, kind, xml string) { p.text(name, OfficeType+kind+"+xml", xml) }

// File adds a part that is compressed already, such as an image.
func (p *Writer) File(name, contentType string, data []byte) {
	p.create(name, contentType, zip.Store, func(out *bufio.Writer) error {
		_, err := out.Write(data)
		return err
	})
}

// Link adds what a part links to.
func (p *Writer) Link(part string, links *Links) {
	dir, base := path.Split(part)
	p.text(dir+"_rels/"+base+".rels", "", `<Relationships xmlns="`+packageNamespace+`relationships">`+links.xml.String()+`</Relationships>`)
}

// Title sets the title that Explorer and search show.
func (p *Writer) Title(title string) {
	p.root.add(packageNamespace+"relationships/metadata/core-properties", "docProps/core.xml", "")
	p.text("docProps/core.xml", "application/vnd.openxmlformats-package.core-properties+xml",
		`<cp:coreProperties xmlns:cp="`+packageNamespace+`metadata/core-properties" xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>`+Escape(title)+`</dc:title></cp:coreProperties>`)
}

// Fail makes an error the package's.
func (p *Writer) Fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

// Close ends the package.
func (p *Writer) Close() error {
	p.Link("", &p.root)
	p.text("[Content_Types].xml", "", `<Types xmlns="`+packageNamespace+`content-types">`+
		`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>`+
		`<Default Extension="xml" ContentType="application/xml"/>`+p.types.String()+`</Types>`)
	if p.err != nil {
		return p.err
	}
	defer compressors.Put(p.compressor)
	return p.archive.Close()
}

// Links are a part's relationships. Their ids are rId1, rId2 and so on.
type Links struct {
	xml strings.Builder
	ids map[string]string
}

// Add links to a part, by a path from the linking part's folder, and returns the link's id.
func (l *Links) Add(kind, target string) string { return l.add(Relation+"/"+kind, target, "") }

// Hyperlink links to a URL, and returns the link's id.
func (l *Links) Hyperlink(url string) string {
	return l.add(Relation+"/hyperlink", url, ` TargetMode="External"`)
}

func (l *Links) add(kind, target, mode string) string {
	if l.ids == nil {
		l.ids = map[string]string{}
	}
	id := l.ids[kind+target]
	if id == "" {
		id = fmt.Sprint("rId", len(l.ids)+1)
		l.ids[kind+target] = id
		fmt.Fprintf(&l.xml, `<Relationship Id="%s" Type="%s" Target="%s"%s/>`, id, kind, Escape(target), mode)
	}
	return id
}

var escaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;")

// Escape makes text without control characters fit for an element or an attribute.
func Escape(text string) string { return escaper.Replace(text) }
