# What each step was asked, and what it gave. ax test plays the playbook against this.
playbook: sales-report.yaml
run:
  id: 20270102-130838-e4jmr
  started: 2027-01-02T13:08:38.973319013Z
steps:
  overall:
    tool: data_pivot
    with: {path: examples/sales.csv, values: {amount: sum}}
    result: {rows: [{amount: 7116000}], columns: [amount], notes: []}
  by_region:
    tool: data_pivot
    with:
      path: examples/sales.csv
      rows: [region]
      values: {quantity: sum, amount: sum}
      sort: [-amount]
    result:
      rows:
        - {region: Seoul, quantity: 26, amount: 3088000}
        - {region: Incheon, quantity: 13, amount: 1646000}
        - {region: Busan, quantity: 16, amount: 1400000}
        - {region: Daegu, quantity: 11, amount: 982000}
      columns: [region, quantity, amount]
      notes: []
  workbook:
    tool: xlsx_create
    with:
      path: out/sales-report.xlsx
      title: Sales by region
      rows:
        - {region: Seoul, quantity: 26, amount: 3088000}
        - {region: Incheon, quantity: 13, amount: 1646000}
        - {region: Busan, quantity: 16, amount: 1400000}
        - {region: Daegu, quantity: 11, amount: 982000}
      totals: true
    result: {path: out/sales-report.xlsx, sheets: [Sheet1], count: 4}
  workbook!check1:
    file: out/sales-report.xlsx
  read_back:
    tool: table_read
    with: {path: out/sales-report.xlsx, totals: drop}
    result:
      count: 4
      truncated: false
      notes:
        - took row 2 as the header, and left out what is above it
        - 'left out totals, footnotes or repeated headers: row 7'
      columns: [region, quantity, amount]
      rows:
        - {region: Seoul, quantity: 26, amount: 3088000}
        - {region: Incheon, quantity: 13, amount: 1646000}
        - {region: Busan, quantity: 16, amount: 1400000}
        - {region: Daegu, quantity: 11, amount: 982000}
      sheets: [Sheet1]
outputs:
  report: out/sales-report.xlsx
  regions: 4
  total: 7116000
