# What each step was asked, and what it gave. ax test plays the playbook against this.
playbook: sales-report.yaml
inputs:
  source: empty.csv
run:
  id: 20270102-130839-ichfj
  started: 2027-01-02T13:08:39.206445278Z
steps:
  overall:
    tool: data_pivot
    with: {path: empty.csv, values: {amount: sum}}
    result: {rows: [{amount: 0}], columns: [amount], notes: []}
  by_region:
    tool: data_pivot
    with:
      path: empty.csv
      rows: [region]
      values: {quantity: sum, amount: sum}
      sort: [-amount]
    result: {rows: [], columns: [region, quantity, amount], notes: []}
error:
  state: nothing_sold
  kind: fail
  message: There are no sales in empty.csv
