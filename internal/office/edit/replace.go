package edit

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"ax/dsl/value"
	"ax/internal/office"
)

// Target is text to find in a document or a deck.
type Target struct {
	Text  string
	Slide int  // from 1; 0 for everywhere
	All   bool // it may occur more than once
}

// pattern matches text as it looks, whatever its spaces, quotes and Unicode form.
func pattern(text string) (*regexp.Regexp, error) {
	var out strings.Builder
	blank := false
	for _, r := range norm.NFC.String(text) {
		switch letter := string(r); {
		case unicode.IsSpace(r) && blank:
		case unicode.IsSpace(r):
			out.WriteString(`[\s\p{Zs}]+`)
		case strings.ContainsRune(`'‘’`, r):
			out.WriteString(`['‘’]`)
		case strings.ContainsRune(`"“”`, r):
			out.WriteString(`["“”]`)
		case norm.NFD.String(letter) != letter:
			out.WriteString("(?:" + letter + "|" + regexp.QuoteMeta(norm.NFD.String(letter)) + ")")
		default:
			out.WriteString(regexp.QuoteMeta(letter))
		}
		blank = unicode.IsSpace(r)
	}
	return regexp.Compile(out.String())
}

type found struct {
	paragraph
	places [][]int
}

func (f *File) find(target Target) (all []found, count int, err error) {
	if strings.TrimSpace(target.Text) == "" {
		return nil, 0, invalid("give the text to find")
	}
	wanted, err := pattern(target.Text)
	if err != nil {
		return nil, 0, invalid("the text to find is too long")
	}
	parts, err := f.textParts(target.Slide)
	if err != nil {
		return nil, 0, err
	}
	for _, part := range parts {
		root, err := f.tree(part)
		if err != nil {
			return nil, 0, err
		}
		for _, n := range paragraphsIn(root) {
			p := readParagraph(n)
			if places := wanted.FindAllStringIndex(p.text, -1); places != nil {
				// A text box and a diagram are stored twice, for old programs and for new.
				if all = append(all, found{p, places}); n.Within("Fallback") == nil && root.Name != "drawing" {
					count += len(places)
				}
			}
		}
	}
	switch shown := value.Shorten(target.Text, 60); {
	case count == 0:
		return nil, 0, invalid("%q was not found. Copy it from within one paragraph or cell, without its list number or Markdown marks", shown)
	case count > 1 && !target.All:
		return nil, 0, invalid("%q occurs %d times: give more of the text around it, or set all", shown, count)
	}
	return all, count, nil
}

// Replace puts text in the target's place, and says how often. A paragraph of which nothing is left goes too.
func (f *File) Replace(target Target, text string) (int, error) {
	all, count, err := f.find(target)
	for _, p := range all {
		var changes []change
		for _, place := range p.places {
			changes = append(changes, narrowed(p.text, change{place[0], place[1], text}))
		}
		p.apply(changes)
		if n := p.node; text == "" && readParagraph(n).text == "" && isSpare(n) {
			n.Replace()
		}
	}
	return count, err
}

// narrowed leaves alone the words at both ends that stay the same, and so their looks.
// At least one character is still replaced, for the new text to look like.
func narrowed(text string, c change) change {
	for {
		word := text[c.from : c.from+strings.IndexAny(text[c.from:c.to], " \t\n")+1]
		if word == "" || len(word) == c.to-c.from || !strings.HasPrefix(c.text, word) {
			break
		}
		c.from, c.text = c.from+len(word), c.text[len(word):]
	}
	for {
		last, size := utf8.DecodeLastRuneInString(text[c.from:c.to])
		if size == c.to-c.from || !strings.HasSuffix(c.text, string(last)) {
			return c
		}
		c.to, c.text = c.to-size, strings.TrimSuffix(c.text, string(last))
	}
}

// isSpare reports whether a paragraph holds nothing but text, and is not one that its cell or shape must have.
func isSpare(p *office.Node) bool {
	if p.First("drawing", "pict", "object", "sectPr", "fldChar", "bookmarkStart", "bookmarkEnd", "footnoteReference", "endnoteReference",
		"footnoteRef", "commentRangeStart", "commentRangeEnd", "commentReference", "del") != nil {
		return false
	}
	index, siblings := p.Index(), p.Parent.Children
	return index > 0 && siblings[index-1].Name == "p" || index+1 < len(siblings) && siblings[index+1].Name == "p"
}

// Insert adds each line of text as a paragraph after the one that holds the target, and like it.
// Without a target, they end the document.
func (f *File) Insert(target Target, text string) (int, error) {
	if target.Text == "" && f.Kind == "document" {
		root, err := f.tree(f.main)
		if err != nil {
			return 0, err
		}
		body := root.Child("body")
		if body == nil {
			return 0, invalid("the file is damaged: the document has no body")
		}
		index := len(body.Children)
		if settings := body.Child("sectPr"); settings != nil {
			index = settings.Index()
		}
		body.Insert(index, paragraphsLike(nil, body, text)...)
		return 1, nil
	}
	all, count, err := f.find(target)
	for _, p := range all {
		model := p.node
		if heading, err := f.isHeading(model); err != nil {
			return 0, err
		} else if heading {
			model = nil
		}
		p.node.Parent.Insert(p.node.Index()+1, paragraphsLike(model, p.node, text)...)
	}
	return count, err
}

// isHeading reports whether Word would change the style when Enter is pressed at the end of a paragraph.
func (f *File) isHeading(p *office.Node) (bool, error) {
	id := p.Child("pPr", "pStyle").Attr("val")
	parts, err := f.linked([]string{f.main}, "styles")
	if err != nil || id == "" || len(parts) == 0 {
		return false, err
	}
	styles, err := f.tree(parts[0])
	for style := range styles.All("style") {
		if next := style.Child("next"); style.Attr("styleId") == id {
			return next != nil && next.Attr("val") != id || style.Child("pPr", "outlineLvl") != nil, nil
		}
	}
	return false, err
}

// paragraphsLike makes paragraphs that look as most of the model does, or plain ones for nil, in near's namespace.
func paragraphsLike(model, near *office.Node, text string) []*office.Node {
	var longest *office.Node
	for _, run := range slices.Collect(model.All("r")) {
		if len(run.Child("t").Text()) > len(longest.Child("t").Text()) {
			longest = run
		}
	}
	var made []*office.Node
	for line := range strings.Lines(text) {
		p := near.New("p")
		if look := model.Child("pPr"); look != nil {
			p.Insert(0, copyOf(look))
		}
		run := p.Add("r")
		if look := longest.Child("rPr"); look != nil {
			run.Insert(0, look.Clone())
		}
		if p.Parent = near.Parent; near.Name == "body" {
			p.Parent = near
		}
		paragraph{node: p}.write(run.Add("t"), strings.TrimRight(line, "\r\n"))
		made = append(made, p)
	}
	return made
}
