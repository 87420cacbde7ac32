name: office-samples
description: Makes the sample files that the office examples use when they are given none
vars:
  folder: out/samples
states:
  sales:
    tool: table_read
    with: {path: examples/sales.csv}
  workbooks:
    for_each: toPairs(groupBy(states.sales.rows, .region))
    tool: xlsx_create
    with:
      path: ${{ vars.folder }}/branches/${{ item[0] }}.xlsx
      title: ${{ item[0] }} branch, March 2026
      rows: ${{ item[1] }}
  letter:
    tool: docx_create
    with:
      path: ${{ vars.folder }}/letter.docx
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
outputs:
  month: March 2026
  branches: ${{ vars.folder }}/branches
  letter: ${{ states.letter.path }}
