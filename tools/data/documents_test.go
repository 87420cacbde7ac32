package data_test

import "testing"

func TestJSONTool(t *testing.T) {
	t.Setenv("SECRET", "x")
	const document = `{"z": 1.10, "id": 12345678901234567890123, "목록": [{"이름": "김", "b": 0.1, "a": 2}, {"이름": "이", "b": 0.2, "a": 1}]}`
	f := newFolder(t, "json_tool", "t.json", inCP949(document), "t.yaml", "b: 1\na: 2\n", "c.yaml", "a: 1 # why\n", "m.jq", "def f: 1;", "bad.json", "{\n\"a\": }", "cut.json", "[1,")
	for query, want := range map[string]string{
		".목록[].이름":                      "\"김\"\n\"이\"",
		"del(.목록) | .id += 1 | .c = 1":  `{"z":1.10,"id":12345678901234567890124,"c":1}`,
		".목록 | sort_by(.a)[0]":          `{"이름":"이","b":0.2,"a":1}`,
		".목록[0] | {a, 이름, x: .b}":       `{"a":2,"이름":"김","x":0.1}`,
		"[.목록[].b] | add":               "0.3",
		".목록[] | select(.이름 == $who).a": "1",
		"[env.SECRET, $ENV.SECRET]":     "[null,null]",
		`include "m"; f`:                "error: cannot load module",
		".z.y":                          "error: expected an object",
	} {
		f.gives(`"path": "t.json", "vars": {"who": "이"}, "query": `+quoted(query), "text", want)
	}
	f.gives(`"path": "t.json", "query": "[.id, .z]"`, "value", `["12345678901234567890123",1.1]`)
	f.gives(`"path": "t.yaml", "query": ".a = 3", "output": "t.yaml"`, "count", "1")
	f.holds("t.yaml", "b: 1\na: 3\n")
	f.gives(`"path": "t.yaml", "query": "empty", "output": "t.yaml"`, "", "error: no result")
	f.gives(`"data": `+quoted("```json\n[1]\n```"), "value", "[1]")
	f.gives(`"path": "c.yaml", "output": "c.yaml"`, "", "error: would lose its comments")
	f.gives(`"path": "bad.json"`, "", "error: bad.json: line 2: not valid JSON")
	f.gives(`"path": "cut.json"`, "", "error: not valid JSON")
}

func TestXMLTool(t *testing.T) {
	const document = `<?xml version="1.0" encoding="CP949"?><목록 xmlns="urn:a" xmlns:p="urn:p">
		<항목 id="007"><이름><![CDATA[똠 & 힣]]></이름><p:값>0.1</p:값></항목><항목 id="008"><p:값>0.2</p:값></항목></목록>`
	f := newFolder(t, "xml_tool", "t.xml", inCP949(document), "resaved.xml", document, "secret.txt", "hidden",
		"book.xml", inCP949(`<?xml version="1.0" encoding="euc-kr"?><a>책</a>`),
		"entity.xml", `<!DOCTYPE a [<!ENTITY x SYSTEM "secret.txt">]><a>&x;</a>`)
	for _, path := range []string{`"path": "t.xml"`, `"path": "resaved.xml"`} {
		f.gives(path+`, "xpath": "//항목", "fields": {"id": "@id", "name": "이름"}`, "", `id name | "007" "똠 & 힣" | "008" null`)
	}
	f.gives(`"path": "t.xml", "xpath": "//항목[p:값 > 0.1]/@id"`, "", `value | "008"`)
	f.gives(`"path": "t.xml", "xpath": "//이름/text()"`, "", `value | "똠 & 힣"`)
	f.gives(`"path": "t.xml", "xpath": "sum(//p:값)"`, "", `value | 0.3`)
	f.gives(`"path": "book.xml", "xpath": "/a"`, "", `value | "책"`)
	f.gives(`"xml": "<a><b>1</b></a>", "xpath": "/a"`, "", `value | "<a><b>1</b></a>"`)
	f.gives(`"path": "entity.xml", "xpath": "/a"`, "", "error: never expanded")
	f.gives(`"xml": "<a>\n<b></a>", "xpath": "/a"`, "", "error: line 2")
	f.gives(`"xml": "<a/>", "xpath": "//["`, "", "error: not an XPath")
}

func TestRegexTool(t *testing.T) {
	f := newFolder(t, "regex_tool", "t.txt", inCP949("사과 100\r\n배 25\r\n"))
	f.gives(`"path": "t.txt", "pattern": "^(?P<name>[\\w]+) (\\d+)$"`, "matches",
		`[{"match":"사과 100","line":1,"name":"사과","group_2":"100"},{"match":"배 25","line":2,"name":"배","group_2":"25"}]`)
	f.gives(`"path": "t.txt", "pattern": "(\\w+) (\\d+)$", "replace": "$2원 \\1 $", "output": "t.txt"`, "count", "2")
	f.holds("t.txt", inCP949("100원 사과 $\r\n25원 배 $\r\n"))
	f.gives(`"text": "a; b;c", "pattern": ";\\s*", "split": true`, "parts", `["a","b","c"]`)
	f.gives(`"text": "a\rb\r", "pattern": "\\w$", "replace": "$0;"`, "text", "a;\rb;\r")
	f.gives(`"text": "Aa", "pattern": "a", "replace": "", "ignore_case": true`, "count", "2")
	f.gives(`"text": "a", "pattern": "(a)", "replace": "$10"`, "", "error: no group $10")
	f.gives(`"text": "a", "pattern": "a(?=b)"`, "", "error: without lookaround")
}

func TestEncodeTool(t *testing.T) {
	f := newFolder(t, "encode_tool", "b.bin", "\x00\xff\x01", "t.csv", "\uFEFF이름\r\n")
	for format, encoded := range map[string]string{
		"base64": "7ZWcIDzwn5iA", "base64url": "7ZWcIDzwn5iA", "hex": "ed959c203cf09f9880", "url": "%ED%95%9C%20%3C%F0%9F%98%80",
		"html": "한 &lt;😀", "unicode": `\ud55c <\ud83d\ude00`,
	} {
		f.gives(`"format": "`+format+`", "text": "한 <😀"`, "text", encoded)
		f.gives(`"format": "`+format+`", "decode": true, "text": `+quoted(encoded), "text", "한 <😀")
	}
	f.gives(`"format": "url", "text": "한글", "encoding": "cp949"`, "text", "%C7%D1%B1%DB")
	f.gives(`"format": "url", "text": "%C7%D1%B1%DB", "decode": true`, "text", "한글")
	f.gives(`"format": "base64", "path": "b.bin"`, "text", "AP8B")
	f.gives(`"format": "base64", "text": "AP8B", "decode": true`, "", "error: give output")
	f.gives(`"format": "base64", "text": "AP8B", "decode": true, "output": "c.bin"`, "bytes", "3")
	f.holds("c.bin", "\x00\xff\x01")
	f.gives(`"format": "plain", "path": "t.csv", "encoding": "cp949", "output": "old.csv"`, "bytes", "6")
	f.holds("old.csv", inCP949("이름\r\n"))
	f.gives(`"format": "hex", "text": "xyz", "decode": true`, "", "error: not valid hex")
}
