name: sql
description: Query CSV, Excel, JSON or SQLite files, as in SELECT * FROM 'sales.csv'
inputs:
  query: {type: string, description: A SELECT}
states:
  query:
    tool: sql_tool
    with:
      query: ${{ inputs.query }}
      limit: 200
outputs:
  rows: ${{ states.query.rows }}
  message: "Rows: ${{ commas(states.query.count) }}"
  notes: ${{ states.query.notes }}
