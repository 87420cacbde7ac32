package office

import (
	"archive/zip"
	"compress/flate"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"time"
)

// Verify checks that every part unpacks whole, and that those with a document's text are well-formed.
func (p *Package) Verify() error {
	for _, name := range p.Names() {
		folder, _, _ := strings.Cut(name, "/")
		if path.Ext(name) != ".xml" || !slices.Contains([]string{"word", "ppt", "contents"}, folder) {
			if err := p.Copy(io.Discard, name); err != nil {
				return err
			}
			continue
		}
		content, err := p.Read(name)
		if err != nil {
			return err
		}
		for decoder := xml.NewDecoder(strings.NewReader(content)); err == nil; {
			_, err = decoder.Token()
		}
		if _, ok := errors.AsType[*xml.SyntaxError](err); ok {
			return damaged(name, err)
		}
	}
	return nil
}

// Link leads from one part to another.
type Link struct {
	ID   string
	Kind string // the last word of its type, such as header or chart
	Part string
}

// Links is what a part links to.
type Links []Link

// Links lists the parts in the package that a part links to. A part that links to nothing has no list.
func (p *Package) Links(part string) (Links, error) {
	if !p.Has(LinksPart(part)) {
		return nil, nil
	}
	relations, err := p.relations(part)
	var links Links
	for _, r := range relations {
		if p.Has(r.Target) {
			links = append(links, Link{r.ID, r.Type, r.Target})
		}
	}
	return links, err
}

// LinksPart names the part that lists a part's links.
func LinksPart(part string) string {
	dir, base := path.Split(part)
	return dir + "_rels/" + base + ".rels"
}

// Part is where the link with an id leads, or "".
func (l Links) Part(id string) string {
	for _, link := range l {
		if link.ID == id {
			return link.Part
		}
	}
	return ""
}

// Parts lists, once each, where the links of some kinds lead.
func (l Links) Parts(kinds ...string) []string {
	var parts []string
	seen := map[string]bool{}
	for _, link := range l {
		if slices.Contains(kinds, link.Kind) && !seen[partKey(link.Part)] {
			parts, seen[partKey(link.Part)] = append(parts, link.Part), true
		}
	}
	return parts
}

// Kind says what the package is: "document", "presentation", "workbook" or "hwpx".
// The second result is the main part of the first three.
func (p *Package) Kind() (kind, main string, err error) {
	switch {
	case p.Has("Contents/section0.xml"):
		return "hwpx", "", nil
	case p.Has("content.xml") || p.Has("xl/workbook.bin"):
		return "", "", errors.New("the file is in an OpenDocument or the .xlsb format: save it as .docx, .xlsx or .pptx")
	case !p.Has("[Content_Types].xml"):
		return "", "", errors.New("the file is a zip archive, but no DOCX, XLSX, PPTX or HWPX document")
	}
	if main, err = p.mainPart(); err != nil {
		return "", "", err
	}
	for _, kind := range []string{"document", "presentation", "workbook"} {
		if strings.HasPrefix(path.Base(main), kind) {
			return kind, main, nil
		}
	}
	return "", "", fmt.Errorf("the file is no DOCX, XLSX or PPTX document: its main part is %s", main)
}

// Slides names a presentation's slides, in the order of the show.
func (p *Package) Slides(main string) ([]string, error) {
	show, err := p.Tree(main, "")
	if err != nil {
		return nil, err
	}
	links, err := p.Links(main)
	if err != nil {
		return nil, err
	}
	var slides []string
	listed := map[string]bool{"": true} // so that one part cannot be made to unpack without end
	for slide := range show.Child("sldIdLst").All("sldId") {
		part := links.Part(slide.Attr(":id"))
		if listed[partKey(part)] {
			return nil, fmt.Errorf("the file is damaged: slide %d is missing", len(slides)+1)
		}
		slides, listed[partKey(part)] = append(slides, part), true
	}
	return slides, nil
}

// Rewrite writes the package with some parts replaced, added or, where the content is empty, left out.
// All others are copied still packed, in their order.
func (p *Package) Rewrite(w io.Writer, parts map[string]string) error {
	archive := zip.NewWriter(w)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	put := func(name, content string) error {
		if content == "" {
			return nil
		}
		file, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)})
		if err == nil {
			_, err = io.WriteString(file, content)
		}
		return err
	}
	byKey := map[string]string{}
	for name, content := range parts {
		byKey[partKey(name)] = content
	}
	for _, file := range p.files {
		var err error
		if content, changed := byKey[partKey(file.Name)]; changed {
			err = put(file.Name, content)
		} else if !strings.HasSuffix(file.Name, "/") {
			err = archive.Copy(file)
		}
		if err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		if !p.Has(name) {
			if err := put(name, parts[name]); err != nil {
				return err
			}
		}
	}
	return archive.Close()
}
