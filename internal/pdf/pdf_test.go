package pdf

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"testing"
)

// sample has no table of objects, so that it stays readable as it is mutated.
const sample = `%PDF-1.5
1 0 obj <</Type/Catalog/Pages 2 0 R/Outlines<</First 7 0 R>>/AcroForm<</Fields[8 0 R]>>/Names<</Dests<</Names[(d)[3 0 R/Fit]]>>>>>> endobj
2 0 obj <</Kids[3 0 R]/MediaBox[0 0 9 9]>> endobj
3 0 obj <</Contents 4 0 R/Annots[8 0 R]/Resources<</Font<</F 5 0 R/G 9 0 R>>>>>> endobj
4 0 obj <</Length 0>> stream
BT /F 9 Tf <00010002> Tj /G 9 Tf 0 -20 Td (\1) Tj ET
endstream
5 0 obj <</Subtype/Type0/Encoding/Identity-H/ToUnicode 6 0 R/DescendantFonts[<</W[1[500]2 3 600]>>]>> endobj
6 0 obj <<>> stream
1 beginbfrange <0001> <0002> <AC00> endbfrange
endstream
7 0 obj <</Title(Start)/Dest(d)>> endobj
8 0 obj <</Subtype/Widget/T(who)/V(me)>> endobj
9 0 obj <</Subtype/Type1/FontDescriptor<</Flags 4/FontFile3 10 0 R>>>> endobj
10 0 obj <</Filter/ASCIIHexDecode>> stream
01000401 0001010102 41 0001010105 A20FA510 0000 0000 00006D 000101>
endstream
trailer <</Root 1 0 R>>
startxref
%%EOF`

func summary(data []byte) (*File, string, error) {
	f, err := Open(context.Background(), data)
	if err != nil {
		return nil, "", err
	}
	var texts []string
	for page := range f.PageCount() {
		content, err := f.Content(page)
		if err != nil {
			return nil, "", err
		}
		for _, span := range content.Spans {
			texts = append(texts, span.Text)
		}
		texts = append(texts, content.Fields...)
	}
	for _, mark := range f.Bookmarks() {
		texts = append(texts, mark.Title)
	}
	return f, fmt.Sprint(texts), nil
}

func TestACopyKeepsTextFieldsAndBookmarks(t *testing.T) {
	f, before, err := summary([]byte(sample))
	if err != nil {
		t.Fatal(err)
	}
	var copied bytes.Buffer
	if err := Assemble(&copied, []Choice{{File: f}}); err != nil {
		t.Fatal(err)
	}
	_, after, err := summary(copied.Bytes())
	if want := "[가각 fi who: me Start]"; err != nil || !slices.Equal([]string{before, after}, []string{want, want}) {
		t.Error(before, after, err)
	}
}

// Whatever can be read can be copied, and the copy opens.
func FuzzFile(f *testing.F) {
	f.Add([]byte(sample))
	f.Add([]byte("%PDF-1.5\n1 0 obj <</Type/XRef/W[1 1 1]/Size 2/Root 1 0 R/Pages<<>>/Encrypt<</Filter/Standard/V 4/R 4>>/Filter/AHx/DecodeParms<</Predictor 12/Columns 3>>>>stream\n0000000002010900>\nendstream\nstartxref\n9\n%%EOF"))
	f.Fuzz(func(t *testing.T, data []byte) {
		var copied bytes.Buffer
		if file, _, err := summary(data); err == nil && Assemble(&copied, []Choice{{File: file}}) == nil {
			if _, err := Open(context.Background(), copied.Bytes()); err != nil {
				t.Fatal(err)
			}
		}
	})
}
