# What each step was asked, and what it gave. ax test plays the playbook against this.
playbook: weekly-changes.yaml
run:
  id: 20270102-131911-hnqcp
  started: 2027-01-02T13:19:11.892113406Z
steps:
  earlier:
    tool: file_info
    with: {path: out/last-week.csv}
    result:
      path: out/last-week.csv
      exists: true
      kind: file
      bytes: 420
      modified: 2027-01-02T13:19:11Z
      read_only: false
      format: text
      encoding: UTF-8
      line_end: LF
      lines: 13
  compare:
    tool: table_diff
    with:
      before: out/last-week.csv
      after: examples/sales.csv
      key: [date, region, product]
      output: out/changes-2027-01-02.xlsx
    result:
      same: false
      added: 0
      removed: 0
      changed: 1
      columns_added: []
      columns_removed: []
      count: 1
      truncated: false
      notes: []
      path: out/changes-2027-01-02.xlsx
      columns: [change, date, region, product, column, before, after]
      rows:
        - change: changed
          date: 2026-03-02
          region: Seoul
          product: Desk
          column: amount
          before: 1280000
          after: 1300000
  keep:
    tool: file_copy
    with: {from: examples/sales.csv, to: out/last-week.csv, overwrite: true}
    result: {path: out/last-week.csv, files: 1, bytes: 420}
outputs:
  changes: 1
  report: out/changes-2027-01-02.xlsx
