// Package pdf writes a document as a PDF with text that can be copied and searched, links and bookmarks.
//
// Go's PDF libraries embed only single TrueType files, and the Korean fonts of macOS and Noto are CFF
// collections. So this one builds a small TrueType font from the outlines that the document uses.
package pdf

import (
	"context"
	"fmt"
	"io"
	"strings"

	"ax/engine/failure"
	"ax/internal/document"
	"ax/internal/document/fonts"
)

// Write writes the file, and counts its pages.
func Write(ctx context.Context, out io.Writer, doc *document.Document) (pages int, err error) {
	set, places := fonts.Open(doc.Korean), map[string]place{}
	defer set.Close()
	l, err := layOut(ctx, doc, set, places)
	if err == nil && doc.Contents {
		l, err = layOut(ctx, doc, set, places) // now with the headings' pages
	}
	if err != nil {
		return 0, err
	}
	if len(l.font.glyphs) > maxGlyphs {
		return 0, failure.New(failure.Limit, "the document has more than %d different characters", maxGlyphs)
	}
	f := newFile()
	var images strings.Builder
	for i, image := range l.images {
		object, err := f.addImage(image)
		if err != nil {
			return 0, err
		}
		fmt.Fprintf(&images, "/I%d %v", i, object)
	}
	resources, tree := f.add("<</Font<</F %v>>/XObject<<%s>>>>", l.font.embed(f), images.String()), f.reserve()
	objects := make([]ref, len(l.pages))
	for i := range objects {
		objects[i] = f.reserve()
	}
	destination := func(anchor string) string {
		return fmt.Sprintf("/Dest[%v/XYZ 0 %.0f null]", objects[places[anchor].page], pageHeight-places[anchor].y+12)
	}
	for i, p := range l.pages {
		var links []ref
		for _, link := range p.links {
			action := fmt.Sprintf("/A<</S/URI/URI<%X>>>", link.target)
			if anchor, inner := strings.CutPrefix(link.target, "#"); inner {
				action = destination(anchor)
			}
			links = append(links, f.add("<</Type/Annot/Subtype/Link/Border[0 0 0]/Rect[%.1f %.1f %.1f %.1f]%s>>", link.x, pageHeight-link.y-link.height, link.x+link.width, pageHeight-link.y, action))
		}
		f.set(objects[i], "<</Type/Page/Parent %v/MediaBox[0 0 %g %g]/Resources %v/Contents %v/Annots%v>>", tree, pageWidth, pageHeight, resources, f.addStream("", p.content.Bytes()), links)
	}
	f.set(tree, "<</Type/Pages/Count %d/Kids%v>>", len(objects), objects)
	root := f.reserve()
	f.set(root, "<</Type/Outlines%s>>", addBookmarks(f, root, doc.Outline(), destination))
	f.finish(f.add("<</Type/Catalog/Pages %v/Outlines %v/Lang(%s)>>", tree, root, doc.Language()), f.add("<</Title<FEFF%s>>>", hexUTF16(doc.Title)))
	_, err = f.WriteTo(out)
	return len(objects), err
}

// addBookmarks adds headings under a parent, each with the deeper ones after it folded inside, and returns the parent's entries.
func addBookmarks(f *file, parent ref, headings []*document.Block, destination func(anchor string) string) string {
	if len(headings) == 0 {
		return ""
	}
	first := f.reserve()
	object, previous := first, ""
	for count := 1; ; count++ {
		end := 1
		for end < len(headings) && headings[end].Level > headings[0].Level {
			end++
		}
		entries := fmt.Sprintf("/Title<FEFF%s>/Parent %v%s%s%s", hexUTF16(document.OneLine(document.Text(headings[0].Spans))), parent, previous, destination(headings[0].Anchor),
			strings.Replace(addBookmarks(f, object, headings[1:end], destination), "/Count ", "/Count -", 1))
		if headings = headings[end:]; len(headings) == 0 {
			f.set(object, "<<%s>>", entries)
			return fmt.Sprintf("/First %v/Last %v/Count %d", first, object, count)
		}
		next := f.reserve()
		f.set(object, "<<%s/Next %v>>", entries, next)
		object, previous = next, "/Prev "+object.String()
	}
}
