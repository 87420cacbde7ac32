// Package edit changes people's own DOCX, PPTX and XLSX files. It has no model of a document to
// lose things in: it changes a few elements of the XML, and all else is written back as it was read.
package edit

import (
	"context"
	"fmt"
	"io"
	"strings"

	"ax/engine/failure"
	"ax/internal/office"
)

// File is a package with changes that are not yet written.
type File struct {
	Kind string // as [office.Package.Kind] gives it

	ctx     context.Context
	pkg     *office.Package
	main    string
	trees   map[string]*office.Node // by name in lower case
	removed []string
}

// Open opens a file for changes.
func Open(ctx context.Context, data []byte) (*File, error) {
	pkg, err := office.Open(data)
	if err != nil {
		return nil, err
	}
	f := &File{ctx: ctx, pkg: pkg, trees: map[string]*office.Node{}}
	f.Kind, f.main, err = pkg.Kind()
	return f, err
}

func invalid(format string, args ...any) error { return failure.New(failure.Input, format, args...) }

// tree is a part, to read or to change.
func (f *File) tree(part string) (*office.Node, error) { return f.shallowTree(part, "") }

func (f *File) shallowTree(part, shallow string) (*office.Node, error) {
	key := strings.ToLower(part)
	if root := f.trees[key]; root != nil {
		return root, f.ctx.Err()
	}
	root, err := f.pkg.Tree(part, shallow)
	if err != nil {
		return nil, err
	}
	f.trees[key] = root
	return root, f.ctx.Err()
}

// linked lists the parts of some kinds that parts link to, and those that these link to in turn.
func (f *File) linked(parts []string, kinds ...string) ([]string, error) {
	all, seen := append([]string(nil), parts...), map[string]bool{}
	for _, part := range parts {
		seen[strings.ToLower(part)] = true
	}
	for i := 0; i < len(all); i++ {
		links, err := f.pkg.Links(all[i])
		if err != nil {
			return nil, err
		}
		for _, part := range links.Parts(kinds...) {
			if key := strings.ToLower(part); !seen[key] {
				all, seen[key] = append(all, part), true
			}
		}
	}
	return all[len(parts):], nil
}

// textParts lists the parts whose text people see: of one slide, counted from 1, or with 0 of the whole file.
func (f *File) textParts(slide int) ([]string, error) {
	parts, kinds := []string{f.main}, []string{"header", "footer", "footnotes", "endnotes", "notesSlide", "chart", "diagramData", "diagramDrawing"}
	if f.Kind == "presentation" {
		var err error
		if parts, err = f.pkg.Slides(f.main); err != nil {
			return nil, err
		}
		if slide < 0 || slide > len(parts) {
			return nil, invalid("there is no slide %d: the deck has %d", slide, len(parts))
		} else if slide > 0 {
			parts = parts[slide-1 : slide]
		}
	}
	more, err := f.linked(parts, kinds...)
	return append(parts, more...), err
}

// StopBeingTemplate turns a DOTX, POTX or XLTX file into an ordinary one, which Office tells apart by more than the name.
func (f *File) StopBeingTemplate() error {
	types, err := f.tree("[Content_Types].xml")
	ordinary := strings.Replace(f.Kind, "workbook", "sheet", 1)
	for entry := range types.All("Override") {
		if family, ok := strings.CutSuffix(entry.Attr("ContentType"), ".template.main+xml"); ok {
			entry.SetAttr("ContentType", family+"."+ordinary+".main+xml")
		}
	}
	return err
}

// Write writes the file. A part whose XML did not change is copied as it was packed.
func (f *File) Write(w io.Writer) error {
	parts := map[string]string{}
	for part, root := range f.trees {
		content := root.String()
		if before, _ := f.pkg.Read(part); content != before { // a new part reads as empty
			parts[part] = content
		}
	}
	for _, part := range f.removed {
		parts[part] = ""
	}
	if err := f.pkg.Rewrite(w, parts); err != nil {
		return fmt.Errorf("writing the file: %w", err)
	}
	return nil
}
