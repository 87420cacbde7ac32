package text_test

import (
	"bytes"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"ax/internal/text"
)

func stored(t *testing.T, codec encoding.Encoding, s string) []byte {
	t.Helper()
	data, err := codec.NewEncoder().Bytes([]byte(s))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestDecodeAndEncodeAgain(t *testing.T) {
	for _, c := range []struct {
		name    string
		codec   encoding.Encoding
		samples []string
	}{
		{"UTF-8", unicode.UTF8, []string{"", "plain", "한글 😀 \uFFFD",
			"café", "ü", "lett å se", "é", "üç", "þú ert", "šį", "šī", "ư", "ũũ", "20°", "±½", "¥ 5", "ħ", "Ű", "да", "αβ", "ǧ in Ǧabal", "ȣ →",
		}},
		{"UTF-8", unicode.UTF8BOM, []string{"", "이름,값\r\n"}},
		{"UTF-16LE", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), []string{"이름\t값\r\n😀\uFFFD"}},
		{"UTF-16BE", unicode.UTF16(unicode.BigEndian, unicode.UseBOM), []string{"힣"}},
		{"UTF-16LE", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), []string{"name,value\r\n", "지역,금액\r\n서울,100\r\n"}},
		{"UTF-16BE", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), []string{"name,value\r\n", "지역,금액\r\n서울,100\r\n"}},
		{"UTF-32LE", utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), []string{"한글"}},
		{"CP949", korean.EUCKR, []string{
			"힣", "a,힣\n", "똠방각하", "지역,금액\r\n서울,100\r\n", "states:\n  a:\n    run: echo 안녕\n", "ax를", "A형,B형", "金,李", "ㅋㅋ", "①",
			"체크", "name,ok\na,체크\n", "room: 101호", "표", "키트", "책,표", "이름\n김똠\n", "大韓民國 憲法", "PC용app", strings.Repeat("ascii\n", 20000) + "끝", strings.Repeat("주간 매출 보고서입니다.\n", 50000),
		}},
		{"Windows-1252", charmap.Windows1252, []string{
			"café", "it’s", "Größe", "Informação", "Ärger", "Müller;Straße;5 €\r\n", "“quoted” – dash…", "20°C", "¿Qué año?", "Été à Zürich",
		}},
		{"Shift_JIS", japanese.ShiftJIS, []string{"これは日本語の文章です。今日は会議がありますので、資料を用意してください。"}},
		{"GB18030", simplifiedchinese.GBK, []string{"这是一个中文的句子，我们今天有一个会议，请大家准备好工作的文件。"}},
	} {
		for _, want := range c.samples {
			data := stored(t, c.codec, want)
			got, e, err := text.Decode(data)
			if err != nil || got != want || e.String() != c.name {
				t.Errorf("%s %.30q: got %.30q in %s, %v", c.name, want, got, e, err)
				continue
			}
			if again, err := e.Encode(got); err != nil || !bytes.Equal(again, data) {
				t.Errorf("%s %.30q: stored again as %.30q, %v", c.name, want, again, err)
			}
			if got, _, err := text.DecodeAs(data, e.String()); err != nil || got != want {
				t.Errorf("%s %.30q by name: got %.30q, %v", c.name, want, got, err)
			}
		}
	}
}

func TestEverySyllableAsAWord(t *testing.T) {
	for r := '가'; r <= '힣'; r++ {
		want := "name: 값" + string(r) + "\n"
		if got, _, err := text.Decode(stored(t, korean.EUCKR, want)); got != want {
			t.Fatalf("%q: got %q, %v", want, got, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	report := string(stored(t, korean.EUCKR, "지역,금액\n서울,100\n"))
	for _, c := range []struct{ data, encoding, want string }{
		{"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "", "binary"},
		{"\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00", "", "binary"},
		{"한글\n문서\xff\n", "", "line 2 is not valid UTF-8"},
		{"café\nna\xefve", "", "line 2 is not valid UTF-8"},
		{report + "\xb0\n", "", "damaged"},
		{report + strings.Repeat("\xff", 1<<20) + strings.Repeat(report, 60000), "cp949", "line 3 is not valid CP949"},
		{string(stored(t, charmap.Windows1251, "Привет, мир")), "", "name the encoding"},
		{"\xff\xfea\x00b", "", "not valid UTF-16LE"},
		{report, "utf-8", "line 1 is not valid UTF-8"},
		{"a", "klingon", `unknown encoding "klingon"`},
	} {
		if got, _, err := text.DecodeAs([]byte(c.data), c.encoding); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %q, %v; want an error with %q", c.data, got, err, c.want)
		}
	}
}

func TestEncodeNamesTheCharacter(t *testing.T) {
	_, e, _ := text.DecodeAs(nil, "euc-kr")
	if _, err := e.Encode("좋아요 😀"); err == nil || !strings.Contains(err.Error(), "CP949 has no '😀'") {
		t.Errorf("got %v", err)
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{"a", "\xc6\x52", "\xff\xfea\x00", "caf\xe9", "\xa4\xa2\xa4\xa4\x82\xa0", "a\x00b\x00c\x00d\x00"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if s, _, err := text.Decode(data); err == nil && !utf8.ValidString(s) {
			t.Errorf("decoded to invalid text %q", s)
		}
	})
}
