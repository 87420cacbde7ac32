package markdown_test

import (
	"fmt"
	"strings"
	"testing"

	"ax/internal/document"
	"ax/internal/document/markdown"
)

// sketch writes a document in short: a letter for each kind of block, and {style text} for spans.
func sketch(doc *document.Document) string {
	spans := func(spans []document.Span) (text string) {
		for _, span := range spans {
			if span.Style != 0 || span.Link != "" {
				span.Text = fmt.Sprintf("{%d%s %s}", span.Style, span.Link, span.Text)
			}
			text += span.Text
		}
		return text
	}
	var parts []string
	if doc.Title != "" {
		parts = append(parts, "T:"+doc.Title+"/"+spans(doc.Subtitle))
	}
	for _, b := range doc.Blocks {
		part := fmt.Sprintf("%c%d:%s", "PHICGFXRB"[b.Kind], b.Level+b.Depth, spans(b.Spans))
		if b.Table != nil {
			part += fmt.Sprintf("%d", b.Table.Aligns)
			for _, row := range b.Table.Rows {
				for _, cell := range row {
					part += "|" + spans(cell)
				}
			}
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " ")
}

func TestReading(t *testing.T) {
	for source, want := range map[string]string{
		`**굵게**를 **12%**가 그**"인용"**은 *기울임*을`:  `P0:{1 굵게}를 {1 12%}가 그{1 "인용"}은 {2 기울임}을`,
		"홍*동, 김*수 010-****-1234 2*3*4":        "P0:홍*동, 김*수 010-****-1234 2*3*4",
		"김**, 이** 1~3월과 4~6월 ~~취소~~를":         "P0:김**, 이** 1~3월과 4~6월 {4 취소}를",
		"2026. 3. 1. 착수\n\n- 2026. 4. 1.":     "P0:2026. 3. 1. 착수 I1:2026. 4. 1.",
		"수신: 가\r\n발신: 나":                      "P0:수신: 가\n발신: 나",
		"[담당]: 홍길동\n\n[^1]: 각주":               "P0:[담당]: 홍길동 P0:[^1]: 각주",
		"[a][r]\n\n[r]: https://example.com":  "P0:{0https://example.com a}",
		"https://example.com/a에서":             "P0:{0https://example.com/a https://example.com/a}에서",
		"1. a\n  - b\n2. c\n\n   d":           "I1:a I2:b I1:c P1:d",
		"- [x] a\n-\n  - b":                   "I1:■ a I1: I2:b",
		"\uFEFF\u1112\u1161\u11AB\x00&#1;\tx": "P0:한 x",
		"<div>\n**a**\n</div>":                "P0:<div>\n{1 a}\n</div>",
		"a\n---\nb\n\n\\pagebreak":            "P0:a R0: P0:b B0:",

		"# T\n\n2026. 4. 3.\n\n---\n### A\n#### B":          "T:T/2026. 4. 3. H1:A H2:B",
		"# T\nA sentence.\n## A":                            "T:T/ P0:A sentence. H1:A",
		"# A\nx\n# B\ny":                                    "H1:A P0:x H1:B P0:y",
		"---\ntitle: T\nauthor: Us\n---\n# T\nx":            "T:T/Us P0:x",
		"```markdown\n# T\n## A\n```go\nx\n```\n```":        "T:T/ H1:A C0:{8 x}",
		`# T\n\n## A\n- x`:                                  "T:T/ H1:A I1:x",
		"|a|b|c|\n|-|-|-|\n|1|▲1억 원|x<br>y|\n|합계|-|\nafter": "G0:[0 2 0]|a|b|c|1|▲1억 원|x\ny|{1 합계}|{1 -}| P0:after",
	} {
		parsed, err := markdown.Parse(t.Context(), source, nil)
		if err != nil {
			t.Errorf("%q: %v", source, err)
		} else if got := sketch(parsed.Document); got != want {
			t.Errorf("%q\n got %q\nwant %q", source, got, want)
		}
	}
}

func TestOnlyLongDocumentsGetContents(t *testing.T) {
	long := strings.Repeat("## A\n"+strings.Repeat("- x\n", 40), 4)
	for source, want := range map[string]bool{long: true, "## 목차\n" + long: false, strings.Repeat("## A\nx\n", 9): false} {
		if parsed, _ := markdown.Parse(t.Context(), source, nil); parsed.Contents != want {
			t.Errorf("%.20q: got %t", source, parsed.Contents)
		}
	}
}
