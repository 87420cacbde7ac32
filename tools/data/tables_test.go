package data_test

import "testing"

func TestJoin(t *testing.T) {
	f := newFolder(t, "table_join", "orders.csv", "id,code,n\n1,007,5\n2,a1,6\n3,,7\n4,zz,8\n", "items.csv", inCP949("코드;n\n007;연필\nA1;펜\nb2;자\n;없음\n"))
	const sides = `"left": "orders.csv", "right": "items.csv", "on": "code=코드"`
	f.gives(sides, "", `id code n n_2 | 1 "007" 5 "연필" | 2 "a1" 6 "펜" | 3 null 7 null | 4 "zz" 8 null`)
	f.gives(sides, "unmatched_left", "2")
	f.gives(sides+`, "how": "inner", "match_case": true`, "", `id code n n_2 | 1 "007" 5 "연필"`)
	f.gives(sides+`, "how": "anti"`, "", `id code n | 3 null 7 | 4 "zz" 8`)
	const twice = `"left": [{"k": 1}], "right": [{"k": "1", "v": "a"}, {"k": "1", "v": "b"}, {"k": "2", "v": "c"}], "on": "K"`
	f.gives(twice+`, "how": "full"`, "", `k v | 1 "a" | 1 "b" | "2" "c"`)
	f.gives(twice, "notes", `["1 left rows match several right rows, and come once for each"]`)
	f.gives(`"left": [{"k": 1}], "right": [], "on": "k"`, "", `k | 1`)
	f.gives(`"left": "orders.csv", "right": "items.csv", "on": "code"`, "", `error: the second table has no column "code"`)
}

func TestDiff(t *testing.T) {
	f := newFolder(t, "table_diff", "old.csv", "id,amount,day\na,1200,2026-03-01\nb,5,2026-03-02\nc,6,2026-03-03\n",
		"same.csv", "Day;ID;Amount\n2026. 3. 3.;c;6\n2026. 3. 1.;a;1200.0\n2026. 3. 2.;b;5\n",
		"new.csv", "id,amount,memo\na,\"1,200\",\nb,n/a,\nd,7,x\n", "twice.csv", "id,amount\na,1\na,1\n")
	f.gives(`"before": "old.csv", "after": "same.csv"`, "same", "true")
	const changed = `"before": "old.csv", "after": "new.csv", "key": "id"`
	f.gives(changed, "rows", `[{"change":"changed","id":"b","column":"amount","before":5,"after":"n/a"},`+
		`{"change":"added","id":"d","column":null,"before":null,"after":{"id":"d","amount":7,"memo":"x"}},`+
		`{"change":"removed","id":"c","column":null,"before":{"id":"c","amount":6,"day":"2026-03-03"},"after":null}]`)
	f.gives(changed, "columns_removed", `["day"]`)
	f.gives(`"before": "twice.csv", "after": [{"id": "a", "amount": 1}]`, "removed", "1")
	f.gives(`"before": "old.csv", "after": "twice.csv", "key": "id"`, "", `error: after: the key ["a"] is in more than one row`)
}

func TestProfile(t *testing.T) {
	f := newFolder(t, "table_profile", "t.csv", "city,n\nSeoul,0.1\nBusan,0.2\nSeoul,0.1\n,?\n")
	f.gives(`"path": "t.csv"`, "columns", `[{"name":"city","type":"string","empty":1,"distinct":2,"common":{"Seoul":2,"Busan":1}},`+
		`{"name":"n","type":"number","empty":0,"strays":1,"distinct":3,"min":0.1,"max":0.2,"sum":0.4,"mean":0.13333333333333333}]`)
	f.gives(`"path": "t.csv"`, "duplicates", "1")
}

func TestConvert(t *testing.T) {
	f := newFolder(t, "data_convert", "t.csv", inCP949("이름,번호,n,at\n=1+1,007,-5,2026-03-01 09:30\n"),
		"t.yaml", "base: &b {z: 1, a: 007}\nuse:\n  <<: *b\n  a: no\nid: 12345678901234567890123\n",
		"ids.json", `[{"id": 12345678901234567890123, "n": 1.50}]`, "loop.yaml", "&a [*a, *a]")
	const rows = `이름 번호 n at | "=1+1" "007" -5 2026-03-01T09:30:00Z`
	for _, output := range []string{"o.xlsx", "o.json", "o.jsonl"} {
		f.gives(`"path": "t.csv", "output": "`+output+`"`, "count", "1")
		f.using("table_read").gives(`"path": "`+output+`"`, "", rows)
	}
	f.gives(`"path": "o.xlsx", "output": "o.csv"`, "path", "o.csv")
	f.holds("o.csv", "\uFEFF이름,번호,n,at\r\n'=1+1,007,-5,2026-03-01 09:30:00\r\n")
	f.using("table_read").gives(`"path": "o.csv"`, "", `이름 번호 n at | "=1+1" "007" -5 2026-03-01T09:30:00Z`)
	f.gives(`"path": "t.yaml", "to": "jsonl"`, "text", `{"base":{"z":1,"a":"007"},"use":{"z":1,"a":"no"},"id":12345678901234567890123}`+"\n")
	f.gives(`"data": "{\"b\": [\"no\", \"1\", 1.50], \"a\": null}", "to": "yaml"`, "text", "b:\n  - \"no\"\n  - \"1\"\n  - 1.50\na: null\n")
	f.gives(`"path": "ids.json", "to": "csv"`, "text", "id,n\n12345678901234567890123,1.5\n")
	f.gives(`"data": [{"a": "x|y"}], "to": "md"`, "text", "| a |\n|---|\n| x\\|y |\n")
	f.gives(`"path": "loop.yaml", "to": "json"`, "", "error: aliases expand")
	f.gives(`"path": "t.csv", "output": "o.pdf"`, "", "error: output must end in")
}

func TestValidate(t *testing.T) {
	const person = `{"type": "object", "required": ["name"], "properties": {"age": {"type": "integer"}}}`
	f := newFolder(t, "schema_validate", "t.csv", "Name,AGE\nKim,30\n,41\nLee,old\n", "schema.json", person, "ok.yaml", "name: Kim\nage: 3\n")
	const missing, old = `required: missing properties: [\"name\"]`, `age: type: old has type \"string\", want \"integer\"`
	f.gives(`"path": "t.csv", "schema_path": "schema.json"`, "findings", `["row 2: `+missing+`","row 3: `+old+`"]`)
	f.gives(`"data": [{"name": "a"}, {"name": "b", "age": "old"}], "schema": {"type": "array", "items": `+person+`}`, "findings", `["item 2: `+old+`"]`)
	f.gives(`"path": "ok.yaml", "schema": `+person, "valid", "true")
	f.gives(`"data": [], "schema": `+person, "valid", "false")
	f.gives(`"data": 1, "schema": {"name": "string"}`, "", "error: anything would pass")
	f.gives(`"data": 1, "schema": {"$ref": "schema.json"}`, "", "error: not a usable JSON Schema")
}
