package data_test

import (
	"database/sql"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"ax/engine/failure"
	"ax/tools"
	"ax/tools/data"
)

const ledger = "매출 현황\n\n지역,우편 번호,금액,수량,일자\n서울,01234,\"1,200.10\",3,2026. 3. 1.\n서울,01235,0.2,4,2026. 4. 1.\n부산,48000,0.1,3,2026. 3. 9.\n합계,,\"1,200.40\",10,\n"

func (f folder) selects(query, more, want string) {
	f.Helper()
	f.gives(`"query": `+quoted(query)+more, "", want)
}

func (f folder) database(name, script string) *sql.DB {
	db, err := sql.Open("sqlite", f.abs(name))
	f.must(err)
	f.Cleanup(func() { _ = db.Close() })
	_, err = db.Exec(script)
	f.must(err)
	return db
}

func TestSQL(t *testing.T) {
	book := workbook(t, [][]any{{"지역", "담당"}, {"서울", "김"}, {"부산", "이"}}, nil)
	f := newFolder(t, "sql_tool", "매출.csv", inCP949(ledger), "staff.xlsx", book, "odd.csv", "id,n,day\na,\"1,000\",01/02/2026\nb,20,03/04/2026\nc,n/a,05/06/2026\n")
	f.selects("SELECT 지역, sum(금액) 금액 FROM '매출.csv' GROUP BY 1", "", `지역 금액 | "부산" 0.1 | "서울" 1200.3`)
	f.selects(`select * from "매출.csv" where 일자 >= '2026-04-01'; -- April`, "", `지역 우편 번호 금액 수량 일자 | "서울" "01235" 0.2 4 "2026-04-01"`)
	f.selects("SELECT sum(금액*수량) a, 수량/2, avg(수량) b, count(*) n FROM '매출.csv' WHERE 지역 = '부산'", "", `a 수량/2 b n | 0.3 1.5 3 1`)
	f.selects("SELECT count(*) n, 'a/b.csv' s FROM '매출.csv'", "", `n s | 3 "a/b.csv"`)
	f.selects("SELECT sum(금액) OVER (ROWS 1 PRECEDING) s FROM data", `, "path": "매출.csv"`, `s | 1200.1 | 1200.3 | 0.3`)
	f.selects("SELECT 담당, sum(수량) n FROM '매출.csv' JOIN 'staff.xlsx#Sheet1' USING (지역) GROUP BY 1", "", `담당 n | "김" 7 | "이" 3`)
	f.selects("SELECT 담당 FROM sheet1 s, t WHERE s.지역 = t.r", `, "path": "staff.xlsx", "tables": {"t": [{"r": "부산"}]}`, `담당 | "이"`)
	f.selects(`SELECT 수량 FROM s WHERE "우편 번호" = :zip`, `, "tables": {"s": "매출.csv"}, "params": {"zip": "01235"}`, `수량 | 4`)
	f.selects("SELECT count(*) n FROM '매출.csv' WHERE 지역 = ? OR 수량 > ?", `, "params": ["x' OR 1=1 --", "3"]`, `n | 1`)
	f.selects("SELECT 수량, 금액 FROM '매출.csv' ORDER BY 2 DESC", "", `수량 금액 | 3 1200.1 | 4 0.2 | 3 0.1`)
	f.selects("SELECT value, value FROM json_each('[5]')", "", `value value_2 | 5 5`)
	f.selects("SELECT sum(n) FROM 'odd.csv'", "", `error: sum() met the text "n/a"`)
	f.selects("SELECT sum(n) n FROM 'odd.csv' WHERE n <> 'n/a'", "", `n | 1020`)
	f.selects("SELECT day FROM 'odd.csv'", "", `error: can be read in two ways`)
	f.selects("SELECT min(day) d FROM t", `, "tables": {"t": {"path": "odd.csv", "dates": "dmy"}}`, `d | "2026-02-01"`)
	f.selects(`SELECT "우편번호" FROM '매출.csv'`, "", `error: did you mean "우편 번호"`)
	f.selects("SELECT * FROM odd.csv", "", `error: FROM 'odd.csv'`)
	f.selects("SELECT * FROM sales", `, "path": "odd.csv"`, `error: this file is the table data`)
	f.gives(`"query": "SELECT 수량 FROM '매출.csv'", "limit": 1`, "notes",
		`["매출.csv: took line 3 as the header, and left out what is above it","매출.csv: left out totals, footnotes or repeated headers: line 7","rows is limited to the first 1 of 3"]`)
	f.gives(`"query": "SELECT 일자, \"우편 번호\" z FROM '매출.csv' LIMIT 1", "output": "out.xlsx"`, "path", "out.xlsx")
	f.using("table_read").gives(`"path": "out.xlsx"`, "", `일자 z | 2026-03-01 "01234"`)
}

func TestSQLMissesNoDayQuietly(t *testing.T) {
	f := newFolder(t, "sql_tool", "a.csv", "일자,일시,메모\n2026. 3. 1.,2026-03-01 09:00,x\n2026. 3. 31.,2026-03-31 14:00,2026.03.31\n2026. 2. 1.,2026-02-01 09:00,y\n")
	for where, want := range map[string]string{
		"일자 >= '2026.03.31'":                             "error: write '2026.03.31' as '2026-03-31'",
		"일자 BETWEEN '2026-3-1' AND '2026-03-31'":         "error: as '2026-03-01'",
		"일시 BETWEEN '2026-03-01' AND '2026-03-31'":       "error: compare date(일시)",
		"date(일시) BETWEEN '2026-03-01' AND '2026-03-31'": "n | 2",
		"일자 BETWEEN '2026-03-01' AND '2026-03-31'":       "n | 2",
		"일시 >= '2026-03-01' AND 일시 < '2026-04-01'":       "n | 2",
		"일시 <= '2026-03-31 23:59'":                       "n | 3",
		"메모 = '2026.03.31' AND 일자 > '2026-03'":           "n | 1",
	} {
		f.selects("SELECT count(*) n FROM 'a.csv' WHERE "+where, "", want)
	}
	f.selects(`SELECT 1 FROM 'a.csv' a WHERE a."일시" <= :last`, `, "params": {"last": "2026-03-31"}`, "error: holds times")
	f.selects("SELECT 1 FROM 'a.csv' WHERE 메모 = ? OR 일자 = ?", `, "params": ["x", "2026년 3월 1일"]`, "error: as '2026-03-01'")
}

func TestSQLLoadsEveryRow(t *testing.T) {
	for _, rows := range []int{0, 1, 120, 121, 1000} {
		f := newFolder(t, "sql_tool", "t.csv", "id,n\n"+strings.Repeat("a,0.01\n", rows))
		f.selects("SELECT count(id) c, total(n)*100 s FROM 't.csv'", "", fmt.Sprintf("c s | %d %d", rows, rows))
	}
}

func TestDatabases(t *testing.T) {
	f := newFolder(t, "sql_tool", "more.csv", "code,name\n007,bond\n")
	db := f.database("app.db", `PRAGMA journal_mode=wal; CREATE TABLE t (code TEXT, n REAL, day TEXT, size TEXT);
		INSERT INTO t VALUES ('007', 0.1, '2026-03-01', '10'), ('008', 0.2, NULL, '20'); CREATE VIEW v AS SELECT sum(n) n FROM t`)
	f.selects("SELECT * FROM t", `, "path": "app.db"`, "error: still in app.db-wal")
	f.must(db.Close())
	before := f.read("app.db")
	f.selects("SELECT name, v.n FROM t JOIN 'more.csv' USING (code), v", `, "path": "app.db"`, `name n | "bond" 0.3`)
	f.selects("SELECT count(*) n FROM pragma_table_info('t')", `, "path": "app.db"`, `n | 4`)
	f.selects("SELECT max(code) c FROM 'app.db#t'", "", `c | "008"`)
	f.using("table_read").gives(`"path": "app.db", "sheet": "T"`, "", `code n day size | "007" 0.1 2026-03-01 "10" | "008" 0.2 null "20"`)
	f.using("table_read").gives(`"path": "app.db"`, "", `error: set sheet to one of t, v`)
	f.using("data_pivot").gives(`"path": "app.db", "sheet": "t", "values": {"n": "sum"}`, "", `n | 0.3`)

	copyPath := f.abs("copy.db")
	for _, query := range []string{
		"ATTACH '" + copyPath + "' AS c", "VACUUM INTO '" + copyPath + "'", "SELECT 1; VACUUM INTO '" + copyPath + "'",
		"DELETE FROM t", "WITH x AS (SELECT 1) DELETE FROM t", "PRAGMA temp_store=file", "SELECT load_extension('x')",
	} {
		f.selects(query, `, "path": "app.db"`, "error: only one SELECT")
	}
	f.selects("SELECT * FROM 'more.csv'", `, "output": "./more.csv"`, "error: is also a source")
	f.holds("app.db", before)
	if entries, _ := os.ReadDir(f.call.Dir); len(entries) != 2 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestRunawayQueriesEnd(t *testing.T) {
	data.LimitQueries(t, 50*time.Millisecond)
	const ends, endless = "error: ran past the limit", "WITH RECURSIVE c(x) AS (SELECT 1 UNION ALL SELECT x+1 FROM c) "
	f := newFolder(t, "sql_tool", "t.xml", "<a>"+strings.Repeat("<b/>", 2000)+"</a>")
	f.selects(endless+"SELECT count(*) FROM c", "", ends)
	f.selects(endless+"SELECT x FROM c WHERE x = 1", "", ends)
	f.selects("SELECT 1) SELECT (2", "", "error: closed")
	f.using("json_tool").gives(`"data": 1, "query": "last(repeat(.))"`, "", ends)
	f.using("xml_tool").gives(`"path": "t.xml", "xpath": "//b[count(//b[count(//b) = 0]) > 0]"`, "", ends)
}

type denying string

func (d denying) Allow(path string, _ tools.Access) error {
	if strings.HasSuffix(path, string(d)) {
		return failure.New(failure.Denied, "denied by a rule")
	}
	return nil
}

func TestRulesSeeEverySource(t *testing.T) {
	f := newFolder(t, "sql_tool", "a.csv", "k\n1\n", "pay.csv", "k\n1\n")
	f.call.Guard = denying("pay.csv")
	f.selects("SELECT * FROM 'a.csv', 'pay.csv'", "", "error: denied by a rule")
	for _, c := range []struct{ tool, args, want string }{
		{"sql_tool", `"query": "SELECT 'x.csv' FROM ('a.csv', \"b.xlsx#S\") JOIN t WHERE k IN ('y.csv', 'z.csv')", "tables": {"t": {"path": "c.db"}}`, "read [{c.db read} {a.csv read} {b.xlsx read}]"},
		{"table_join", `"left": "a.csv", "right": [], "on": "k", "output": "o.csv"`, "write [{o.csv write} {a.csv read}]"},
	} {
		tool := tools.NewRegistry(data.Tools())[c.tool]
		if got := fmt.Sprint(tool.EffectOf(f.arguments(c.args)), " ", tool.Paths(f.arguments(c.args))); got != c.want {
			t.Errorf("%s: got %s, want %s", c.tool, got, c.want)
		}
	}
	for _, tool := range data.Tools() {
		if tool.Takes(tools.Writing) != (tool.Effect == tools.Write) {
			t.Errorf("%s has the effect %s", tool.Name, tool.Effect)
		}
	}
}
