# What each step was asked, and what it gave. ax test plays the playbook against this.
playbook: office-samples.yaml
run:
  id: 20270102-131503-2f4vf
  started: 2027-01-02T13:15:03.470804638Z
steps:
  sales:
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
  workbooks[0]:
    tool: xlsx_create
    with:
      path: out/samples/branches/Busan.xlsx
      title: Busan branch, March 2026
      rows:
        - {date: 2026-03-02, region: Busan, product: Chair, quantity: 10, amount: 890000}
        - {date: 2026-03-04, region: Busan, product: Lamp, quantity: 5, amount: 190000}
        - {date: 2026-03-06, region: Busan, product: Desk, quantity: 1, amount: 320000}
    result: {path: out/samples/branches/Busan.xlsx, sheets: [Sheet1], count: 3}
  workbooks[1]:
    tool: xlsx_create
    with:
      path: out/samples/branches/Daegu.xlsx
      title: Daegu branch, March 2026
      rows:
        - {date: 2026-03-03, region: Daegu, product: Desk, quantity: 2, amount: 640000}
        - {date: 2026-03-05, region: Daegu, product: Lamp, quantity: 9, amount: 342000}
    result: {path: out/samples/branches/Daegu.xlsx, sheets: [Sheet1], count: 2}
  workbooks[2]:
    tool: xlsx_create
    with:
      path: out/samples/branches/Incheon.xlsx
      title: Incheon branch, March 2026
      rows:
        - {date: 2026-03-04, region: Incheon, product: Chair, quantity: 6, amount: 534000}
        - {date: 2026-03-06, region: Incheon, product: Desk, quantity: 3, amount: 960000}
        - {date: 2026-03-07, region: Incheon, product: Lamp, quantity: 4, amount: 152000}
    result: {path: out/samples/branches/Incheon.xlsx, sheets: [Sheet1], count: 3}
  workbooks[3]:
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
  letter:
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
outputs:
  month: March 2026
  branches: out/samples/branches
  letter: out/samples/letter.docx
