package main

import (
	"archive/zip"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
)

// writeSales writes sales.csv, and returns the amounts by "region/product".
func (d *desk) writeSales(rows int) map[string]int {
	regions := []string{"서울", "부산", "대구", "인천", "North", "South", "East", "West"}
	random, sums := rand.New(rand.NewPCG(1, 2)), map[string]int{}
	var text strings.Builder
	text.WriteString("order,day,region,product,quantity,amount\n")
	for i := range rows {
		region, product, amount := regions[random.IntN(len(regions))], fmt.Sprint("Product ", random.IntN(50)), random.IntN(1_000_000)
		fmt.Fprintf(&text, "%d,2025-%02d-%02d,%s,%s,%d,%d\n", i+1, 1+random.IntN(12), 1+random.IntN(28), region, product, 1+random.IntN(20), amount)
		sums[region+"/"+product] += amount
	}
	d.write("sales.csv", text.String())
	return sums
}

func printsSums(want map[string]int) func(stdout, stderr string) error {
	return func(stdout, _ string) error {
		var result struct {
			Rows []struct {
				Region, Product string
				Amount          int
			}
		}
		if err := json.Unmarshal([]byte(stdout), &result); err != nil {
			return err
		}
		got := map[string]int{}
		for _, row := range result.Rows {
			got[row.Region+"/"+row.Product] += row.Amount
		}
		if !maps.Equal(got, want) {
			return fmt.Errorf("its %d sums are not the %d right ones", len(got), len(want))
		}
		return nil
	}
}

func axPivot(rows int) workload {
	return func(d *desk) job {
		return job{verify: printsSums(d.writeSales(rows)), command: d.play(`states:
  sums:
    tool: data_pivot
    with: {path: sales.csv, rows: [region, product], values: {amount: sum}}
`)}
	}
}

func pandasPivot(rows int) workload {
	return func(d *desk) job { return job{verify: printsSums(d.writeSales(rows)), command: d.script("pivot.py")} }
}

// workbookJob is a command that turns sales.csv into sales.xlsx.
func (d *desk) workbookJob(rows int, command []string) job {
	want := 0
	for _, amount := range d.writeSales(rows) {
		want += amount
	}
	return job{
		command: command,
		before:  func() error { return os.RemoveAll(d.path("sales.xlsx")) },
		verify: func(string, string) error {
			count, sum, err := sumLastColumn(d.path("sales.xlsx"))
			if err == nil && (count != rows || sum != want) {
				err = fmt.Errorf("the workbook has %d rows that sum to %d, and not %d that sum to %d", count, sum, rows, want)
			}
			return err
		},
	}
}

// sumLastColumn reads the first sheet, below its header.
func sumLastColumn(path string) (count, sum int, err error) {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return 0, 0, err
	}
	defer archive.Close()
	data, err := fs.ReadFile(archive, "xl/worksheets/sheet1.xml")
	if err != nil {
		return 0, 0, err
	}
	var sheet struct {
		Rows []struct {
			Last string `xml:"c>v"` // each cell's takes the place of the one before
		} `xml:"sheetData>row"`
	}
	if err := xml.Unmarshal(data, &sheet); err != nil {
		return 0, 0, err
	}
	for _, row := range sheet.Rows[min(1, len(sheet.Rows)):] {
		amount, err := strconv.Atoi(row.Last)
		if err != nil {
			return 0, 0, err
		}
		count, sum = count+1, sum+amount
	}
	return count, sum, nil
}

func axWorkbook(rows int) workload {
	return func(d *desk) job {
		return d.workbookJob(rows, d.play(`states:
  sales:
    tool: table_read
    with: {path: sales.csv}
  workbook:
    tool: xlsx_create
    with:
      path: sales.xlsx
      rows: ${{ states.sales.rows }}
`))
	}
}

func openpyxlWorkbook(rows int) workload {
	return func(d *desk) job { return d.workbookJob(rows, d.script("workbook.py")) }
}
