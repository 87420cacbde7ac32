package pptx

import (
	"slices"
	"strings"

	"ax/internal/document"
)

// topic is what belongs under one title. It takes several slides if it does not fit on one.
type topic struct {
	layout layout // cover, section, or content until it is laid out
	title  string
	blocks []document.Block // a cover's or a section's one block is its subtitle
	notes  []string
}

// outline cuts a document into topics. The highest level of heading that has content right under it
// titles the slides. Those above it open sections, and those below it stand on the slides.
func outline(doc *document.Document) []topic {
	topics, blocks := opening(doc)
	blocks = partNotes(blocks)
	level := slideLevel(blocks)
	open, inNotes := len(topics) > 0, false // whether the last topic takes more; whether that goes to its notes
	for i, block := range blocks {
		isBreak := block.Kind == document.Rule || block.Kind == document.PageBreak
		if isBreak {
			open, inNotes = false, false
			continue
		}
		if block.Kind == document.Heading && (block.Level <= level || !open || topics[len(topics)-1].layout != content) {
			t := topic{layout: content, title: document.OneLine(document.Text(block.Spans))}
			// A heading that heads nothing is a slide left unwritten. As a divider, it would look finished.
			isUnwritten := headsNothing(blocks[i+1:], block.Level) && !document.StandsAlone(t.title)
			if !isUnwritten && (block.Level < level || hasNoContent(blocks[i+1:], level)) {
				t.layout = section
			}
			topics, open, inNotes = append(topics, t), true, false
			continue
		}
		note, isNote := cutNotesLabel(&block)
		isText := block.Kind == document.Paragraph || block.Kind == document.Item
		if isNote && len(topics) > 0 || inNotes && isText {
			last := &topics[len(topics)-1]
			if note != "" {
				last.notes = append(last.notes, note)
			}
			inNotes = true
			continue
		}
		inNotes = false
		switch last := len(topics) - 1; {
		case open && topics[last].layout == content:
		case open && topics[last].blocks == nil && document.IsSubtitle(&block):
		case last >= 0 && (topics[last].layout == content || open):
			topics = append(topics, topic{layout: content, title: topics[last].title})
		default:
			topics = append(topics, topic{layout: content, title: doc.Title})
		}
		open = true
		topics[len(topics)-1].blocks = append(topics[len(topics)-1].blocks, block)
	}
	return topics
}

// opening is the cover, if there is one, and the blocks that are left. In a deck whose
// slides all start with #, the first is the cover if it has no more than a subtitle.
func opening(doc *document.Document) ([]topic, []document.Block) {
	blocks := doc.Blocks
	if doc.Title != "" {
		t := topic{layout: cover, title: doc.Title}
		if subtitle := (document.Block{Spans: doc.Subtitle}); doc.Subtitle != nil {
			blocks = append([]document.Block{subtitle}, blocks...)
		}
		return []topic{t}, blocks
	}
	if len(blocks) > 2 && blocks[0].Kind == document.Heading && document.IsSubtitle(&blocks[1]) && blocks[2].Kind == document.Rule {
		return []topic{{layout: cover, title: document.OneLine(document.Text(blocks[0].Spans))}}, blocks[1:]
	}
	return nil, blocks
}

func slideLevel(blocks []document.Block) int {
	level := 6
	for i, block := range blocks {
		if block.Kind != document.Heading || hasNoContent(blocks[i+1:], 6) {
			continue
		}
		// A line between a section's heading and its first slide is a subtitle.
		if i+2 < len(blocks) && document.IsSubtitle(&blocks[i+1]) && blocks[i+2].Kind == document.Heading && blocks[i+2].Level > block.Level {
			continue
		}
		level = min(level, block.Level)
	}
	return level
}

func hasNoContent(rest []document.Block, level int) bool {
	return len(rest) == 0 || rest[0].Kind >= document.Rule || rest[0].Kind == document.Heading && rest[0].Level <= level
}

// headsNothing reports whether neither content nor a lower heading follows a heading of a level.
func headsNothing(rest []document.Block, level int) bool {
	next := slices.IndexFunc(rest, func(b document.Block) bool { return b.Kind < document.Rule })
	return next < 0 || rest[next].Kind == document.Heading && rest[next].Level <= level
}

// cutNotesLabel is a block's text as a line of notes, and whether it starts the notes.
func cutNotesLabel(block *document.Block) (note string, isNote bool) {
	text := document.Text(block.Spans)
	if block.Kind == document.Item {
		return strings.Repeat("  ", block.Depth-1) + block.Marker() + " " + text, false
	}
	label, rest, found := strings.Cut(text, ":")
	if block.Kind == document.Paragraph && found && isNotesLabel(label) {
		return strings.TrimSpace(rest), true
	}
	return text, false
}

func isNotesLabel(label string) bool {
	return slices.Contains([]string{"notes", "speaker notes", "노트", "발표자 노트", "발표 노트"}, strings.ToLower(label))
}

// partNotes makes a paragraph of each "Notes:" line that Markdown joined to the text or the item above it.
func partNotes(blocks []document.Block) []document.Block {
	parted := make([]document.Block, 0, len(blocks))
	for _, block := range blocks {
		if (block.Kind == document.Paragraph || block.Kind == document.Item) && strings.Contains(document.Text(block.Spans), "\n") {
			lines := document.Measure(document.Estimate).Wrap(block.Spans, 1e9)
			at := slices.IndexFunc(lines, func(line []document.Span) bool {
				_, isNote := cutNotesLabel(&document.Block{Spans: line})
				return isNote
			})
			if at > 0 {
				block.Spans = join(lines[:at])
				parted, block = append(parted, block), document.Block{Spans: join(lines[at:])}
			}
		}
		parted = append(parted, block)
	}
	return parted
}

// join puts wrapped lines together again, without a break at the end.
func join(lines [][]document.Span) []document.Span {
	var spans []document.Span
	for _, span := range slices.Concat(lines...) {
		if last := len(spans) - 1; last >= 0 && spans[last].Style == span.Style && spans[last].Link == span.Link {
			spans[last].Text += span.Text
		} else {
			spans = append(spans, span)
		}
	}
	if len(spans) > 0 {
		spans[len(spans)-1].Text = strings.TrimSuffix(spans[len(spans)-1].Text, "\n")
	}
	return spans
}
