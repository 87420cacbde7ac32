// Package office reads and writes the zip-and-XML formats of office programs.
package office

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"ax/engine/failure"
)

// Limits on a package. Real sheets pack about 10 to 1, and archive/zip holds each part to the size that it declares.
const (
	maxUnpacked    = 1 << 30
	maxParts       = 50_000
	maxRatio       = 200
	ratioFreeBytes = 32 << 20
)

// IsZip reports whether data starts as a zip file does.
func IsZip(data []byte) bool { return bytes.HasPrefix(data, []byte("PK\x03\x04")) }

// IsCompound reports whether data is an OLE file: an old binary document, or the wrapper of an encrypted one.
func IsCompound(data []byte) bool { return bytes.HasPrefix(data, []byte("\xD0\xCF\x11\xE0")) }

// Locked explains why no program without a key can read data, or returns nil.
func Locked(data []byte) error {
	for _, mark := range []string{"\x9b DRMONE", "SCDSA00", "<## NASCA DRM", "<DOCUMENT SAFER"} {
		if bytes.HasPrefix(data, []byte(mark)) {
			return errors.New("the file is DRM-protected: have it decrypted, then use that copy")
		}
	}
	if !IsCompound(data) {
		return nil
	}
	switch {
	case hasStream(data, "DRMEncryptedDataSpace"):
		return errors.New("the file is DRM-protected by a sensitivity label: save a copy without the label")
	case hasStream(data, "EncryptedPackage"):
		return errors.New("the file is password-protected: save a copy without the password")
	}
	return nil
}

// hasStream looks for a name in an OLE file's directory, which is in UTF-16.
func hasStream(data []byte, name string) bool {
	return bytes.Contains(data, []byte(strings.Join(strings.Split(name, ""), "\x00")))
}

// Package is an open XLSX, DOCX, PPTX or HWPX file.
type Package struct {
	files []*zip.File
	named map[string]*zip.File
}

// Open opens a package, or says what the file is instead.
func Open(data []byte) (*Package, error) {
	if err := Locked(data); err != nil {
		return nil, err
	}
	if IsCompound(data) {
		return nil, errors.New("the file is in an old binary format (.xls, .doc, .ppt or .hwp): save it as .xlsx, .docx, .pptx or .hwpx")
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	switch {
	case archive != nil:
	case IsZip(data):
		return nil, fmt.Errorf("the file is damaged or cut short (%w)", err)
	default:
		return nil, errors.New("the file is not the zip package that its name promises")
	}
	if len(archive.File) > maxParts {
		return nil, failure.New(failure.Limit, "the file has %d parts; the limit is %d", len(archive.File), maxParts)
	}
	p := &Package{files: archive.File, named: map[string]*zip.File{}}
	var unpacked uint64
	for _, file := range archive.File {
		if file.Flags&1 != 0 {
			return nil, errors.New("the file is password-protected: save a copy without the password")
		}
		unpacked += min(file.UncompressedSize64, maxUnpacked+1)
		p.named[partKey(file.Name)] = file
	}
	if unpacked > maxUnpacked {
		return nil, failure.New(failure.Limit, "the file unpacks to more than the limit of 1 GB")
	}
	if unpacked > ratioFreeBytes && unpacked > maxRatio*uint64(len(data)) {
		return nil, failure.New(failure.Limit, "the file unpacks to more than %d times its size, as a zip bomb does", maxRatio)
	}
	return p, nil
}

// Part names ignore letter case, and some Windows programs write them with backslashes.
func partKey(name string) string {
	return strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "/"))
}

// Has reports whether the package has a part.
func (p *Package) Has(name string) bool { return p.named[partKey(name)] != nil }

// Names lists the parts, in lower case.
func (p *Package) Names() []string {
	names := make([]string, len(p.files))
	for i, file := range p.files {
		names[i] = partKey(file.Name)
	}
	return names
}

// Copy unpacks a part, and checks it against its checksum.
func (p *Package) Copy(w io.Writer, name string) error {
	file := p.named[partKey(name)]
	if file == nil {
		return fmt.Errorf("the file is damaged: it lacks the part %s", name)
	}
	r, err := file.Open()
	if err == nil {
		defer r.Close()
		_, err = io.Copy(w, r)
	}
	return damaged(name, err)
}

// Read returns a part's content.
func (p *Package) Read(name string) (string, error) {
	var content strings.Builder
	if file := p.named[partKey(name)]; file != nil {
		content.Grow(int(file.UncompressedSize64))
	}
	err := p.Copy(&content, name)
	return content.String(), err
}

func (p *Package) unmarshal(name string, into any) error {
	content, err := p.Read(name)
	if err != nil {
		return err
	}
	return damaged(name, xml.NewDecoder(strings.NewReader(content)).Decode(into))
}

func damaged(part string, cause error) error {
	if cause == nil {
		return nil
	}
	return fmt.Errorf("the file is damaged: %s: %w", part, cause)
}

type relation struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

// relations lists what a part links to, with targets as part names. The part "" is the package itself.
func (p *Package) relations(part string) ([]relation, error) {
	dir, _ := path.Split(part)
	var list struct {
		Relations []relation `xml:"Relationship"`
	}
	err := p.unmarshal(LinksPart(part), &list)
	for i, r := range list.Relations {
		if !strings.HasPrefix(r.Target, "/") {
			r.Target = path.Join(dir, r.Target)
		}
		list.Relations[i] = relation{r.ID, path.Base(r.Type), strings.TrimPrefix(r.Target, "/")}
	}
	return list.Relations, err
}

// mainPart names the workbook, document or presentation.
func (p *Package) mainPart() (string, error) {
	relations, err := p.relations("")
	if err != nil {
		return "", err
	}
	for _, r := range relations {
		if r.Type == "officeDocument" {
			return r.Target, nil
		}
	}
	return "", errors.New("the file is damaged: it names no main part")
}
