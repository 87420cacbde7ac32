# What each step was asked, and what it gave. ax test plays the playbook against this.
playbook: monthly-report.yaml
run:
  id: 20270102-131503-oksxu
  started: 2027-01-02T13:15:03.694496857Z
steps:
  samples/sales:
    tool: table_read
    with: {path: examples/sales.csv}
    result:
      count: 12
      truncated: false
      notes: []
      columns: [date, region, product, quantity, amount]
      rows:
        - {date: 2026-03-02, region: Seoul, product: Desk, quantity: 4, amount: 1280000}
        - {date: 2026-03-02, region: Busan, product: Chair, quantity: 10, amount: 890000}
        - {date: 2026-03-03, region: Seoul, product: Lamp, quantity: 12, amount: 456000}
        - {date: 2026-03-03, region: Daegu, product: Desk, quantity: 2, amount: 640000}
        - {date: 2026-03-04, region: Incheon, product: Chair, quantity: 6, amount: 534000}
        - {date: 2026-03-04, region: Busan, product: Lamp, quantity: 5, amount: 190000}
        - {date: 2026-03-05, region: Seoul, product: Chair, quantity: 8, amount: 712000}
        - {date: 2026-03-05, region: Daegu, product: Lamp, quantity: 9, amount: 342000}
        - {date: 2026-03-06, region: Incheon, product: Desk, quantity: 3, amount: 960000}
        - {date: 2026-03-06, region: Busan, product: Desk, quantity: 1, amount: 320000}
        - {date: 2026-03-06, region: Seoul, product: Desk, quantity: 2, amount: 640000}
        - {date: 2026-03-07, region: Incheon, product: Lamp, quantity: 4, amount: 152000}
      sheets: []
  samples/workbooks[0]:
    tool: xlsx_create
    with:
      path: out/samples/branches/Busan.xlsx
      title: Busan branch, March 2026
      rows:
        - {date: 2026-03-02, region: Busan, product: Chair, quantity: 10, amount: 890000}
        - {date: 2026-03-04, region: Busan, product: Lamp, quantity: 5, amount: 190000}
        - {date: 2026-03-06, region: Busan, product: Desk, quantity: 1, amount: 320000}
    result: {path: out/samples/branches/Busan.xlsx, sheets: [Sheet1], count: 3}
  samples/workbooks[1]:
    tool: xlsx_create
    with:
      path: out/samples/branches/Daegu.xlsx
      title: Daegu branch, March 2026
      rows:
        - {date: 2026-03-03, region: Daegu, product: Desk, quantity: 2, amount: 640000}
        - {date: 2026-03-05, region: Daegu, product: Lamp, quantity: 9, amount: 342000}
    result: {path: out/samples/branches/Daegu.xlsx, sheets: [Sheet1], count: 2}
  samples/workbooks[2]:
    tool: xlsx_create
    with:
      path: out/samples/branches/Incheon.xlsx
      title: Incheon branch, March 2026
      rows:
        - {date: 2026-03-04, region: Incheon, product: Chair, quantity: 6, amount: 534000}
        - {date: 2026-03-06, region: Incheon, product: Desk, quantity: 3, amount: 960000}
        - {date: 2026-03-07, region: Incheon, product: Lamp, quantity: 4, amount: 152000}
    result: {path: out/samples/branches/Incheon.xlsx, sheets: [Sheet1], count: 3}
  samples/workbooks[3]:
    tool: xlsx_create
    with:
      path: out/samples/branches/Seoul.xlsx
      title: Seoul branch, March 2026
      rows:
        - {date: 2026-03-02, region: Seoul, product: Desk, quantity: 4, amount: 1280000}
        - {date: 2026-03-03, region: Seoul, product: Lamp, quantity: 12, amount: 456000}
        - {date: 2026-03-05, region: Seoul, product: Chair, quantity: 8, amount: 712000}
        - {date: 2026-03-06, region: Seoul, product: Desk, quantity: 2, amount: 640000}
    result: {path: out/samples/branches/Seoul.xlsx, sheets: [Sheet1], count: 4}
  samples/letter:
    tool: docx_create
    with:
      path: out/samples/letter.docx
      mood: corporate
      markdown: |
        # Sales statement
        March 2026

        To the {{region}} branch:

        Your sales in March came to **{{amount}} won**, from {{quantity}} items.

        Please compare these figures with your own records, and tell us of any difference by 10 April 2026.
        We will then close the month's accounts.

        Kind regards,
        Sales Planning
    result: {path: out/samples/letter.docx}
  found:
    tool: glob
    with: {path: out/samples/branches, pattern: '*.xlsx'}
    result:
      paths:
        - out/samples/branches/Busan.xlsx
        - out/samples/branches/Daegu.xlsx
        - out/samples/branches/Incheon.xlsx
        - out/samples/branches/Seoul.xlsx
  read[0]:
    tool: table_read
    with: {path: out/samples/branches/Busan.xlsx}
    result:
      count: 3
      truncated: false
      notes: ['took row 2 as the header, and left out what is above it']
      columns: [date, region, product, quantity, amount]
      rows:
        - {date: 2026-03-02, region: Busan, product: Chair, quantity: 10, amount: 890000}
        - {date: 2026-03-04, region: Busan, product: Lamp, quantity: 5, amount: 190000}
        - {date: 2026-03-06, region: Busan, product: Desk, quantity: 1, amount: 320000}
      sheets: [Sheet1]
  read[1]:
    tool: table_read
    with: {path: out/samples/branches/Daegu.xlsx}
    result:
      count: 2
      truncated: false
      notes: ['took row 2 as the header, and left out what is above it']
      columns: [date, region, product, quantity, amount]
      rows:
        - {date: 2026-03-03, region: Daegu, product: Desk, quantity: 2, amount: 640000}
        - {date: 2026-03-05, region: Daegu, product: Lamp, quantity: 9, amount: 342000}
      sheets: [Sheet1]
  read[2]:
    tool: table_read
    with: {path: out/samples/branches/Incheon.xlsx}
    result:
      count: 3
      truncated: false
      notes: ['took row 2 as the header, and left out what is above it']
      columns: [date, region, product, quantity, amount]
      rows:
        - {date: 2026-03-04, region: Incheon, product: Chair, quantity: 6, amount: 534000}
        - {date: 2026-03-06, region: Incheon, product: Desk, quantity: 3, amount: 960000}
        - {date: 2026-03-07, region: Incheon, product: Lamp, quantity: 4, amount: 152000}
      sheets: [Sheet1]
  read[3]:
    tool: table_read
    with: {path: out/samples/branches/Seoul.xlsx}
    result:
      count: 4
      truncated: false
      notes: ['took row 2 as the header, and left out what is above it']
      columns: [date, region, product, quantity, amount]
      rows:
        - {date: 2026-03-02, region: Seoul, product: Desk, quantity: 4, amount: 1280000}
        - {date: 2026-03-03, region: Seoul, product: Lamp, quantity: 12, amount: 456000}
        - {date: 2026-03-05, region: Seoul, product: Chair, quantity: 8, amount: 712000}
        - {date: 2026-03-06, region: Seoul, product: Desk, quantity: 2, amount: 640000}
      sheets: [Sheet1]
  totals[0]:
    tool: data_pivot
    with:
      data:
        - {date: 2026-03-02, region: Busan, product: Chair, quantity: 10, amount: 890000}
        - {date: 2026-03-04, region: Busan, product: Lamp, quantity: 5, amount: 190000}
        - {date: 2026-03-06, region: Busan, product: Desk, quantity: 1, amount: 320000}
        - {date: 2026-03-03, region: Daegu, product: Desk, quantity: 2, amount: 640000}
        - {date: 2026-03-05, region: Daegu, product: Lamp, quantity: 9, amount: 342000}
        - {date: 2026-03-04, region: Incheon, product: Chair, quantity: 6, amount: 534000}
        - {date: 2026-03-06, region: Incheon, product: Desk, quantity: 3, amount: 960000}
        - {date: 2026-03-07, region: Incheon, product: Lamp, quantity: 4, amount: 152000}
        - {date: 2026-03-02, region: Seoul, product: Desk, quantity: 4, amount: 1280000}
        - {date: 2026-03-03, region: Seoul, product: Lamp, quantity: 12, amount: 456000}
        - {date: 2026-03-05, region: Seoul, product: Chair, quantity: 8, amount: 712000}
        - {date: 2026-03-06, region: Seoul, product: Desk, quantity: 2, amount: 640000}
      rows: [region]
      values: {amount: sum}
      sort: [-amount]
    result:
      rows:
        - {region: Seoul, amount: 3088000}
        - {region: Incheon, amount: 1646000}
        - {region: Busan, amount: 1400000}
        - {region: Daegu, amount: 982000}
      columns: [region, amount]
      notes: []
  totals[1]:
    tool: data_pivot
    with:
      data:
        - {date: 2026-03-02, region: Busan, product: Chair, quantity: 10, amount: 890000}
        - {date: 2026-03-04, region: Busan, product: Lamp, quantity: 5, amount: 190000}
        - {date: 2026-03-06, region: Busan, product: Desk, quantity: 1, amount: 320000}
        - {date: 2026-03-03, region: Daegu, product: Desk, quantity: 2, amount: 640000}
        - {date: 2026-03-05, region: Daegu, product: Lamp, quantity: 9, amount: 342000}
        - {date: 2026-03-04, region: Incheon, product: Chair, quantity: 6, amount: 534000}
        - {date: 2026-03-06, region: Incheon, product: Desk, quantity: 3, amount: 960000}
        - {date: 2026-03-07, region: Incheon, product: Lamp, quantity: 4, amount: 152000}
        - {date: 2026-03-02, region: Seoul, product: Desk, quantity: 4, amount: 1280000}
        - {date: 2026-03-03, region: Seoul, product: Lamp, quantity: 12, amount: 456000}
        - {date: 2026-03-05, region: Seoul, product: Chair, quantity: 8, amount: 712000}
        - {date: 2026-03-06, region: Seoul, product: Desk, quantity: 2, amount: 640000}
      rows: [product]
      values: {amount: sum}
      sort: [-amount]
    result:
      rows:
        - {product: Desk, amount: 3840000}
        - {product: Chair, amount: 2136000}
        - {product: Lamp, amount: 1140000}
      columns: [product, amount]
      notes: []
  write:
    tool: docx_create
    with:
      path: out/monthly-report.docx
      mood: professional
      markdown: |
        # Monthly sales report
        March 2026

        ## Summary

        - Sales came to **7,116,000 won**, across 4 branches.
        - Seoul sold the most: 43.4% of the total.
        - The leading product was Desk.

        ## By region

        | Region | Amount (won) |
        |---|--:|
        | Seoul | 3,088,000 |
        | Incheon | 1,646,000 |
        | Busan | 1,400,000 |
        | Daegu | 982,000 |
        | Total | 7,116,000 |

        ## By product

        ```chart
        type: bar
        title: Sales by product (won)
        Product, Amount
        "Desk", 3840000
        "Chair", 2136000
        "Lamp", 1140000
        ```
    result: {path: out/monthly-report.docx}
  write!check1:
    file: out/monthly-report.docx
outputs:
  report: out/monthly-report.docx
  total: 7116000
