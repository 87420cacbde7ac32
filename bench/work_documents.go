package main

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"strings"
)

var (
	pythonDocx = pythonPeer("python-docx", "python-docx")
	pythonPptx = pythonPeer("python-pptx", "python-pptx")
)

// page is a page's or a slide's content. The peers read it as JSON, and ax as Markdown.
type page struct {
	Title               string
	Paragraphs, Bullets []string
	Rows                [][]string
	Chart               bool // the rows are drawn, not listed
}

// pagesOf makes a document's pages, with a table on every second, or a deck's, with a table on two in ten and a chart on one.
func pagesOf(format string, count int) []page {
	random, words := rand.New(rand.NewPCG(1, 2)), strings.Fields("매출은 분기 목표를 넘었고 신규 계약이 늘었다 the regional sales grew against plan")
	texts := func(count, length int) []string {
		all := make([]string, count)
		for i := range count * length {
			all[i/length] = strings.TrimSpace(all[i/length] + " " + words[random.IntN(len(words))])
		}
		return all
	}
	pages := make([]page, count)
	for i := range pages {
		p := &pages[i]
		p.Title, p.Chart = fmt.Sprintf("Section %d.", i+1), format == "pptx" && i%10 == 9
		if format == "docx" && i%2 == 1 || format == "pptx" && i%10 >= 7 {
			p.Rows = [][]string{{"Region", "Q1", "Q2", "Q3"}}
			for _, name := range texts(6, 1) {
				p.Rows = append(p.Rows, []string{name, fmt.Sprint(random.IntN(1000)), fmt.Sprint(random.IntN(1000)), fmt.Sprint(random.IntN(1000))})
			}
		}
		if format == "docx" {
			p.Paragraphs = texts(4, 55)
		}
		if format == "docx" || p.Rows == nil {
			p.Bullets = texts(5, 8)
		}
	}
	return pages
}

func (p page) markdown() string {
	text := "## " + p.Title + "\n\n" + strings.Join(p.Paragraphs, "\n\n") + "\n\n"
	for _, bullet := range p.Bullets {
		text += "- " + bullet + "\n"
	}
	var table string
	for i, row := range p.Rows {
		if table += "|" + strings.Join(row, "|") + "|\n"; i == 0 {
			table += strings.Repeat("|---", len(row)) + "|\n"
		}
	}
	if p.Chart {
		table = "```chart\n" + table + "```\n"
	}
	return text + "\n" + table + "\n\\pagebreak\n\n"
}

// documentJob is a command that writes report.docx or report.pptx, which must hold every page's title and bullets.
func (d *desk) documentJob(format string, pages []page, command []string) job {
	path := d.path("report." + format)
	return job{
		command: command,
		before:  func() error { return os.RemoveAll(path) },
		verify: func(string, string) error {
			archive, err := zip.OpenReader(path)
			if err != nil {
				return err
			}
			defer archive.Close()
			var content []byte
			for i, p := range pages {
				if format == "pptx" {
					content, err = fs.ReadFile(archive, fmt.Sprintf("ppt/slides/slide%d.xml", i+1))
				} else if i == 0 {
					content, err = fs.ReadFile(archive, "word/document.xml")
				}
				if err != nil {
					return err
				}
				text := string(content)
				for _, want := range append([]string{p.Title}, p.Bullets...) {
					if !strings.Contains(text, want) {
						return fmt.Errorf("page %d lacks %q", i+1, want)
					}
				}
			}
			return nil
		},
	}
}

func axDocument(format string, count int) workload {
	return func(d *desk) job {
		pages := pagesOf(format, count)
		var text strings.Builder
		if format == "docx" {
			text.WriteString("# Report\n\n")
		}
		for _, p := range pages {
			text.WriteString(p.markdown())
		}
		markdown, err := json.Marshal(text.String())
		d.check(err)
		return d.documentJob(format, pages, d.play(fmt.Sprintf("states:\n  write:\n    tool: %s_create\n    with: {path: report.%[1]s, markdown: %s}\n", format, markdown)))
	}
}

func pythonDocument(format, script string, count int) workload {
	return func(d *desk) job {
		pages := pagesOf(format, count)
		content, err := json.Marshal(pages)
		d.check(err)
		d.write("pages.json", string(content))
		return d.documentJob(format, pages, d.script(script))
	}
}
