package office

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
)

// Paragraph is a paragraph's text, with its runs joined: Word splits even a single word across them.
type Paragraph struct {
	Where string // such as "paragraph 4" or "slide 2"
	Text  string
}

// Verify checks that every part unpacks whole.
func (p *Package) Verify() error {
	for _, name := range p.Names() {
		if err := p.Copy(io.Discard, name); err != nil {
			return err
		}
	}
	return nil
}

// DocumentText reads a DOCX file's body, headers, footers and notes.
func (p *Package) DocumentText() ([]Paragraph, error) {
	main, err := p.mainPartOf("document")
	if err != nil {
		return nil, err
	}
	all, err := p.paragraphs(main, func(n int) string { return fmt.Sprint("paragraph ", n) })
	if err != nil {
		return nil, err
	}
	// A document that links to nothing needs no list of relations.
	relations, _ := p.relations(main)
	for _, r := range relations {
		if slices.Contains([]string{"header", "footer", "footnotes", "endnotes"}, r.Type) {
			more, err := p.paragraphs(r.Target, func(int) string { return "the " + r.Type })
			if err != nil {
				return nil, err
			}
			all = append(all, more...)
		}
	}
	return all, nil
}

// SlideText reads a PPTX file's slides, in the order of the show.
func (p *Package) SlideText() ([]Paragraph, error) {
	main, err := p.mainPartOf("presentation")
	if err != nil {
		return nil, err
	}
	var show struct {
		Slides []struct {
			Attributes []xml.Attr `xml:",any,attr"`
		} `xml:"sldIdLst>sldId"`
	}
	relations, err := p.relations(main)
	if err = errors.Join(err, p.unmarshal(main, &show)); err != nil {
		return nil, err
	}
	parts := map[string]string{}
	for _, r := range relations {
		parts[r.ID] = r.Target
	}
	var all []Paragraph
	for i, slide := range show.Slides {
		// A slide has two attributes called id; the one in a namespace is the link.
		link := slices.IndexFunc(slide.Attributes, func(a xml.Attr) bool { return a.Name.Local == "id" && a.Name.Space != "" })
		if link < 0 || parts[slide.Attributes[link].Value] == "" {
			return nil, fmt.Errorf("the file is damaged: slide %d is missing", i+1)
		}
		more, err := p.paragraphs(parts[slide.Attributes[link].Value], func(int) string { return fmt.Sprint("slide ", i+1) })
		if err != nil {
			return nil, err
		}
		delete(parts, slide.Attributes[link].Value)
		all = append(all, more...)
	}
	return all, nil
}

// HangulText reads an HWPX file's sections.
func (p *Package) HangulText() ([]Paragraph, error) {
	if manifest, _ := p.Read("META-INF/manifest.xml"); strings.Contains(manifest, "encryption-data") {
		return nil, errors.New("the file is password-protected: save a copy without the password")
	}
	var all []Paragraph
	for section := 0; ; section++ {
		part := fmt.Sprintf("Contents/section%d.xml", section)
		if section > 0 && !p.Has(part) {
			return all, nil
		}
		more, err := p.paragraphs(part, func(n int) string { return fmt.Sprintf("section %d, paragraph %d", section+1, n) })
		if err != nil {
			return nil, err
		}
		all = append(all, more...)
	}
}

// mainPartOf is the main part, which must be of the given kind.
func (p *Package) mainPartOf(kind string) (string, error) {
	if !p.Has("[Content_Types].xml") {
		return "", errors.New("the file is damaged: it lacks the part [Content_Types].xml")
	}
	main, err := p.mainPart()
	if err == nil && !strings.HasPrefix(path.Base(main), kind) {
		err = fmt.Errorf("the file is not a %s: its main part is %s", kind, main)
	}
	return main, err
}

// paragraphs reads the paragraphs that have text. All three formats call them p, and their text t.
func (p *Package) paragraphs(part string, where func(number int) string) ([]Paragraph, error) {
	content, err := p.Read(part)
	if err != nil {
		return nil, err
	}
	var all []Paragraph
	var open [][]byte // a table or a text box puts paragraphs inside a paragraph
	inText := false
	for decoder := xml.NewDecoder(strings.NewReader(content)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return all, nil
		}
		if err != nil {
			return nil, damaged(part, err)
		}
		last := len(open) - 1
		switch token := token.(type) {
		case xml.StartElement:
			inText = inText || token.Name.Local == "t"
			if token.Name.Local == "p" {
				open = append(open, nil)
			}
		case xml.CharData:
			if inText && last >= 0 {
				open[last] = append(open[last], token...)
			}
		case xml.EndElement:
			inText = inText && token.Name.Local != "t"
			if token.Name.Local == "p" {
				if text := strings.TrimSpace(string(open[last])); text != "" {
					all = append(all, Paragraph{where(len(all) + 1), text})
				}
				open = open[:last]
			}
		}
	}
}
