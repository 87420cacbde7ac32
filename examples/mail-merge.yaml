name: mail-merge
description: Fills a Word template once for each region of a table. It needs no model
inputs:
  template: {type: path, optional: true, description: "With {{region}}, {{amount}} and {{quantity}} in it"}
  source: {type: path, default: examples/sales.csv}
  folder: {type: path, default: out/letters}
states:
  samples:
    if: inputs.template == nil
    playbook: office-samples.yaml
  recipients:
    tool: data_pivot
    with:
      path: ${{ inputs.source }}
      rows: [region]
      values: {amount: sum, quantity: sum}
  letters:
    for_each: states.recipients.rows
    concurrency: 4
    idempotent: true
    tool: template_fill
    with:
      path: ${{ inputs.template ?? states.samples?.letter }}
      values: "${{ merge(item, {amount: commas(item.amount)}) }}"
      output: ${{ inputs.folder }}/${{ item.region }}.docx
    verify:
      - file: ${{ result.path }}
outputs:
  letters: ${{ map(states.letters, .path) }}
