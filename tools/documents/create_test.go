package documents_test

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/image/font/gofont/goregular"

	"ax/dsl/value"
)

// studio is a folder with an image, and a font that makes PDFs independent of the machine.
type studio struct {
	testing.TB
	dir string
}

func newStudio(t testing.TB) studio {
	s := studio{t, t.TempDir()}
	var logo bytes.Buffer
	_ = png.Encode(&logo, image.NewNRGBA(image.Rect(0, 0, 40, 20)))
	s.put("logo.png", logo.Bytes())
	s.put("font.ttf", goregular.TTF)
	t.Setenv("AX_FONTS", filepath.Join(s.dir, "font.ttf"))
	return s
}

func (s studio) put(name string, data []byte) {
	if err := os.WriteFile(filepath.Join(s.dir, name), data, 0o600); err != nil {
		s.Fatal(err)
	}
}

func (s studio) file(name string) string {
	return string(must(os.ReadFile(filepath.Join(s.dir, name))))
}

func (s studio) try(format, markdown string, more ...any) (value.Map, error) {
	name := "out/d." + strings.Replace(format, "markdown", "md", 1)
	return run(s.dir, format+"_create", value.MapOf(append([]any{"path", name, "markdown", markdown}, more...)...))
}

// make returns the file that the Markdown gives.
func (s studio) make(format, markdown string, more ...any) string {
	s.Helper()
	result, err := s.try(format, markdown, more...)
	if err != nil {
		s.Fatal(err)
	}
	return s.file(result.Get("path").(string))
}

// unpack returns a package's parts, having checked that they are well-formed and that their links lead somewhere.
func (s studio) unpack(file string) map[string]string {
	s.Helper()
	archive, parts := must(zip.NewReader(strings.NewReader(file), int64(len(file)))), map[string]string{}
	for _, part := range archive.File {
		parts[part.Name] = string(must(fs.ReadFile(archive, part.Name)))
	}
	for name, content := range parts {
		for decoder := xml.NewDecoder(strings.NewReader(content)); path.Ext(name) == ".xml" || path.Ext(name) == ".rels"; {
			if _, err := decoder.Token(); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				s.Fatalf("%s: %v", name, err)
			}
		}
		if path.Ext(name) == ".rels" {
			for _, target := range matches(`Target="([^"]*)"/>`, content) {
				if parts[path.Join(path.Dir(path.Dir(name)), target)] == "" {
					s.Fatalf("%s links to the missing %s", name, target)
				}
			}
		}
	}
	return parts
}

// slides gives each slide as its layout's number and its texts.
func (s studio) slides(markdown string) (slides []string) {
	parts := s.unpack(s.make("pptx", markdown))
	for n := 1; parts[fmt.Sprintf("ppt/slides/slide%d.xml", n)] != ""; n++ {
		shapes, _, _ := strings.Cut(parts[fmt.Sprintf("ppt/slides/slide%d.xml", n)], `name="Footer`)
		line := matches(`slideLayout(\d)`, parts[fmt.Sprintf("ppt/slides/_rels/slide%d.xml.rels", n)])[0] + ":" + strings.Join(matches(`<a:t>([^<]*)`, shapes), "/")
		if notes := parts[fmt.Sprintf("ppt/notesSlides/notesSlide%d.xml", n)]; notes != "" {
			line += "+" + strings.Join(matches(`<a:t>([^<]*)`, notes), "/")
		}
		slides = append(slides, line)
	}
	return slides
}

func matches(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func holds(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in %s", want, value.Shorten(text[max(0, len(text)-3000):], 3000))
		}
	}
}

const salesChart = "```chart\ntype: bar\ntitle: Sales\nMonth, Won\nJan, 1,200\nFeb, -35.5\n```\n"

var markdownFormats = []string{"docx", "pptx", "html", "pdf", "markdown"}

func TestWordFile(t *testing.T) {
	s := newStudio(t)
	parts := s.unpack(s.make("docx", "# 보고 & 계획\n\n영업팀\n\n[TOC]\n\n## 하나\n\n3. a\n4. b\n\n[둘로](#둘)\n\n### 둘\n\n1. c\n\n![로고](logo.png)\n![](logo.png)\n\n"+salesChart+"\n|a|b|\n|-|-|\n|1|2|"))
	body := parts["word/document.xml"]
	equal(t, matches(`pStyle w:val="(\w+)"`, body), "[Title Subtitle TOCHeading TOC1 TOC2 Heading1 ListNumber ListNumber Heading2 ListNumber Figure Caption Figure Figure TableHeading TableHeading TableText TableText]")
	anchors := matches(`bookmarkStart w:id="\d+" w:name="(\w+)"`, body)
	equal(t, matches(`w:anchor="(\w+)"`, body), fmt.Sprint(append(anchors, anchors[1])))
	equal(t, matches(`startOverride w:val="(\d+)"`, parts["word/numbering.xml"]), "[3 1]")
	equal(t, matches(`(media/image\d)`, parts["[Content_Types].xml"]), "[media/image1]")
	holds(t, parts["word/header1.xml"], "보고 &amp; 계획")
	holds(t, parts["word/styles.xml"], `w:eastAsia="Malgun Gothic"`)
	equal(t, matches(`<c:v>([^<]*)`, parts["word/charts/chart1.xml"]), "[Won Jan Feb 1200 -35.5]")
	book := must(excelize.OpenReader(strings.NewReader(parts["word/embeddings/Microsoft_Excel_Sheet1.xlsx"])))
	equal(t, must(book.GetRows("Sheet1")), "[[Month Won] [Jan 1,200.0] [Feb -35.5]]")
}

func TestDeckOutline(t *testing.T) {
	s := newStudio(t)
	for markdown, want := range map[string]string{
		"# T\nby us\n## A\n- x\nNotes: say\n\n- more\n## B\ny\n### b\nz": "[1:T/by us 2:A/x+say/• more 2:B/y/b/z]",
		"# T\n## Part\n### A\nx\n### B\ny\n## End":                       "[1:T 3:Part 2:A/x 2:B/y 3:End]",
		"# T\nby us\n\n---\n# A\nx\n---\n# B\ny\n\n---\nz":               "[1:T/by us 2:A/x 2:B/y 2:B/z]",
		"## A\n- x\n- y\n" + salesChart + "## B\nx\n" + salesChart:       "[4:A/x/y 2:B/x]",
		"just text": "[2:just text]",
		"## A\nx\n\n> **발표자 노트:** 천천히":  "[2:A/x+천천히]",
		"## A\n|a|\n|-|\n|1|\nNotes: n": "[5:A/a/1+n]",
	} {
		equal(t, s.slides(markdown), want)
	}
}

// Whatever is cut across slides, every word is there once and in order, and every shape is on its slide.
func TestOverflowLosesNothing(t *testing.T) {
	s, random := newStudio(t), rand.New(rand.NewPCG(5, 6))
	for range 6 {
		count := 0
		words := func(separator string) string {
			list := make([]string, 1+random.IntN([]int{5, 30, 500}[random.IntN(3)]))
			for i := range list {
				count++
				list[i] = fmt.Sprintf("낱말%d", count)
			}
			return strings.Join(list, separator)
		}
		markdown := "## T\n\n"
		for range 8 {
			switch kind := random.IntN(6); kind {
			case 4:
				markdown += "```\n" + words("\n") + "\n```\n\n" + salesChart
			case 5:
				markdown += "|h|i|\n|-|-|\n|" + words(" ") + "|x|\n|" + words("|x|\n|") + "|x|\n\n"
			default:
				markdown += []string{"", "- ", "1. ", "> "}[kind] + words(" ") + "\n\n"
			}
		}
		parts, next := s.unpack(s.make("pptx", markdown)), 1
		for n := 1; parts[fmt.Sprintf("ppt/slides/slide%d.xml", n)] != ""; n++ {
			slide := parts[fmt.Sprintf("ppt/slides/slide%d.xml", n)]
			for _, number := range matches(`낱말(\d+)`, slide) {
				if number != fmt.Sprint(next) {
					t.Fatalf("slide %d has word %s, not %d", n, number, next)
				}
				next++
			}
			for _, frame := range matches(`<a:off (x="\d+" y="\d+"/><a:ext cx="\d+" cy="\d+")`, slide) {
				var x, y, width, height int
				must(fmt.Sscanf(frame, `x="%d" y="%d"/><a:ext cx="%d" cy="%d"`, &x, &y, &width, &height))
				if y+height > 500*12700 {
					t.Fatalf("slide %d: a shape ends at %d points", n, (y+height)/12700)
				}
			}
		}
		equal(t, next-1, fmt.Sprint(count))
	}
}

func TestPageIsSelfContained(t *testing.T) {
	s := newStudio(t)
	markdown := "# <i>T</i>\n\n<script>alert(1)</script>\n\n[a](javascript:alert(1)) [b](JaVa&#83;cript:x) <vbscript:x> [c](//host/x) [ok](https://example.com/?a=1&b=\"2\")\n\n" +
		"![far](https://example.com/x.png) ![\"near\"](logo.png)\n\n- a\n  1. b\n- c\n\n```chart\ntitle: </title><script>\n<b>, 1\n```"
	page := s.make("html", markdown)
	equal(t, matches(`href="([^"]*)"`, page), "[https://example.com/?a=1&amp;b=%222%22 https://example.com/x.png]")
	equal(t, matches(`src="([^,]*)`, page), "[data:image/png;base64]")
	equal(t, matches(`(<script|<i>|<b>|url\(|@import)`, page), "[]")
	holds(t, page, "&lt;script&gt;alert(1)", "a (javascript:alert(1))", "<ul>\n<li>a<ol start=\"1\">\n<li>b</li></ol>\n</li>\n<li>c</li></ul>")
	holds(t, fmt.Sprint(must(s.try("html", markdown)).Get("notes")), "x.png is shown as a link")
}

func TestMarkdownFile(t *testing.T) {
	s := newStudio(t)
	equal(t, s.make("markdown", "# T\n\n[TOC]\n\n## A b\n\n* kept_as *typed* `<b>` <b> [x](javascript:y)\n\n![l](logo.png)\n\n"+salesChart+"end"),
		"# T\n\n- [A b](#a-b)\n\n\n## A b\n\n* kept_as *typed* `<b>` \\<b> \\[x](javascript:y)\n\n![l](../logo.png)\n\n![Sales](d.chart1.svg)\n\nend\n")
	holds(t, s.file("out/d.chart1.svg"), ">1,200.0<", ">-35.5<")
}

func TestPDFReadsBack(t *testing.T) {
	s := newStudio(t)
	markdown := "# Report\n\n## One\n\nCafé **bold** text.\n\n\\pagebreak\n\n## Two\n\n![Logo](logo.png)\n\n" + salesChart
	equal(t, must(s.try("pdf", markdown, "contents", true)).Get("pages"), "3")
	text := must(run(s.dir, "document_read", value.MapOf("path", "out/d.pdf"))).Get("text").(string)
	holds(t, text, "Café bold text.", "Logo", "1,200.0")
	equal(t, matches(`(?:One|Two)[ |]+(\d)`, text), "[2 3]")
}

func TestMoodsDifferAndRepeat(t *testing.T) {
	s := newStudio(t)
	for _, format := range markdownFormats[:4] {
		seen := map[string]bool{}
		for mood := range strings.FieldsSeq("modern professional creative elegant dark corporate magazine dashboard") {
			seen[s.make(format, "# T\n## A\n"+salesChart, "mood", mood)] = true
		}
		equal(t, []any{len(seen), seen[s.make(format, "# T\n## A\n"+salesChart)]}, "[8 true]")
	}
}

func TestPhotoIsUprightAndBare(t *testing.T) {
	s := newStudio(t)
	var photo bytes.Buffer
	_ = jpeg.Encode(&photo, image.NewGray(image.Rect(0, 0, 40, 20)), nil)
	const turned = "\xFF\xE1\x00\x22Exif\x00\x00MM\x00\x2A\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"
	s.put("내 사진.jpg", slices.Concat(photo.Bytes()[:2], []byte(turned), photo.Bytes()[2:]))
	for _, written := range []string{"<내 사진.jpg>", "내%20사진.jpg", "내 사진.jpg"} {
		stored := s.unpack(s.make("docx", "![]("+written+")"))["word/media/image1.jpeg"]
		config := must(jpeg.DecodeConfig(strings.NewReader(stored)))
		equal(t, []any{config.Width, config.Height, strings.Contains(stored, "Exif")}, "[20 40 false]")
	}
}

func TestBadMarkdownWritesNothing(t *testing.T) {
	s := newStudio(t)
	s.put("cut.png", []byte(s.file("logo.png")[:50]))
	s.put("a.svg", []byte("<svg/>"))
	for markdown, want := range map[string]string{
		" \n---\n":                          "nothing to write",
		"a\n\n![](lgo.png)":                 `(did you mean "logo.png"?)`,
		"![](cut.png)":                      "line 1: cut.png: the image is damaged",
		"![](font.ttf)":                     "is not a PNG",
		"![](a.svg)":                        "only HTML and Markdown",
		`![](\\host\share\a.png)`:           "must be a local file",
		"|a|b|\n|-|-|\n|1|2|3|":             "line 3: the row has 3 cells",
		"|a|b|c|\n|---|---|\n|1|2|3|":       "line 2: this line of ---",
		"|a|\n|-|\n|![](logo.png)|":         "cannot stand in a table",
		"x\n\n```chart\nA, B\nx, many\n```": `line 3: chart: `,
		strings.Repeat("- ", 10) + "x":      "nest too deeply",
		strings.Repeat(">", 9999) + "x":     "nest too deeply",
		strings.Repeat("[", 200_000):        "paragraph is longer",
		strings.Repeat("|[a](\n", 20_000):   "paragraph is longer",
		"a \U0010FFFD":                      "no font on this machine has",
		"שלום":                              "cannot join or order",
	} {
		if _, err := s.try("pdf", markdown); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	_, err := s.try("docx", "x", "path", "out/d.doc")
	holds(t, fmt.Sprint(err), "must end in .docx")
	left, _ := os.ReadDir(filepath.Join(s.dir, "out"))
	equal(t, left, "[]")
}

func FuzzCreate(f *testing.F) {
	for _, seed := range []string{salesChart, "# T\nx\n## A\n1. a\n   > b\n   - [ ] c\n\n|a|b|\n|-|:-:|\n|`\\|`|<br>|\nz", "> - a\n>\n> ```chart pie\n> a: 1\n> ```",
		"---\ntitle: T\n---\n[TOC]\n\n#\n-\n\n\\pagebreak\n\n[a](#) ![**b**](logo.png) &#1;&#xFFFF; ~~c~~\nNotes: d", "```chart\n{labels: [a], series: {b: [1e17]}}"} {
		f.Add(seed)
	}
	s := newStudio(f)
	f.Fuzz(func(t *testing.T, markdown string) {
		s := studio{t, s.dir}
		for _, format := range markdownFormats {
			if _, err := s.try(format, markdown); err != nil && strings.Contains(err.Error(), "internal error") {
				t.Fatal(err)
			} else if err == nil && strings.HasSuffix(format, "x") {
				s.unpack(s.file("out/d." + format))
			}
		}
	})
}

func TestCSVFile(t *testing.T) {
	s := newStudio(t)
	args := arguments(`"path": "t.csv", "rows": [["=이름", "n"], ["=1+1", -500], [" @x", "-1,200.5"], ["＋1", 1e21], ["-2+3", "-"], ["a\"\rb", null], ["007"]]`)
	equal(t, must(run(s.dir, "csv_create", args)).Get("count"), "6")
	equal(t, s.file("t.csv"), "\uFEFF'=이름,n\r\n'=1+1,-500\r\n' @x,\"-1,200.5\"\r\n'＋1,1000000000000000000000\r\n'-2+3,-\r\n\"a\"\"\r\nb\",\r\n007,\r\n")
}

func TestChartFile(t *testing.T) {
	s := newStudio(t)
	const rows = `"rows": [{"team": "A", "id": 7, "note": "x", "일자": "2026-03-01", "연락처": "010-1234-5678", "won": "1,500원"}, {"team": "B", "id": 8, "note": "y", "won": 500}]`
	must(run(s.dir, "chart_create", arguments(`"path": "c.svg", "type": "pie", `+rows)))
	equal(t, matches(`>([^<]+)</text>`, s.file("c.svg")), "[A · 1,500 75% B · 500 25%]")
	for kind := range strings.FieldsSeq("bar hbar stacked area pie donut") {
		must(run(s.dir, "chart_create", arguments(`"path": "c.png", "type": "`+kind+`", `+rows)))
		drawn, navy := must(png.Decode(strings.NewReader(s.file("c.png")))).(*image.RGBA), 0
		for pixel := range slices.Chunk(drawn.Pix, 4) {
			if string(pixel) == "\x1F\x38\x64\xFF" {
				navy++
			}
		}
		if share := navy * 400 / len(drawn.Pix); share < 10 || share > 60 {
			t.Errorf("%s: the data covers %d%%", kind, share)
		}
	}
}

func TestWorkbookCharts(t *testing.T) {
	const rows = `"sheet": "Kim's", "title": "T", "totals": true, "rows": [{"월": "1월", "memo": "a", "n": 1, "twice": "=C3*2"}, {"월": "2월", "n": 2}]`
	dir, _ := create(t, arguments(rows+`, "formulas": true, "mood": "creative", "charts": [{"columns": ["n"]}, {"type": "line"}]`))
	s := studio{t, dir}
	parts := s.unpack(s.file("out/r.xlsx"))
	equal(t, matches(`<c:f>([^<]*)`, parts["xl/charts/chart1.xml"]), "['Kim''s'!$C$2 'Kim''s'!$A$3:$A$4 'Kim''s'!$C$3:$C$4]")
	equal(t, matches(`<c:v>([^<]*)`, parts["xl/charts/chart2.xml"]), "[n 1월 2월 twice 1월 2월]")
	holds(t, parts["xl/styles.xml"], "FF7C3AED")
	_, err := run(dir, "xlsx_create", arguments(`"rows": [{"a": "x", "n": "1,200"}], "charts": [{}]`))
	holds(t, fmt.Sprint(err), "which Excel would draw as 0")
}

func BenchmarkMarkdown(b *testing.B) {
	s := newStudio(b)
	section := "## Section\n\n" + strings.Repeat("Some **plain** words. ", 40) + "\n\n- one\n- two\n\n|a|b|\n|-|-|\n" + strings.Repeat("|x|1,200|\n", 6) + "\n" + salesChart
	for _, format := range markdownFormats[:4] {
		b.Run(format, func(b *testing.B) {
			for b.Loop() {
				must(s.try(format, strings.Repeat(section, 100)))
			}
		})
	}
}
