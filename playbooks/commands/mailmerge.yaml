name: mailmerge
description: Fill a Word, PowerPoint or Excel template once for each row of a table
inputs:
  template: {type: path, description: With the table's column names in double braces}
  table: {type: path}
  folder: {type: path, default: merged}
states:
  read:
    tool: table_read
    with:
      path: ${{ inputs.table }}
  vacant:
    playbook: commands/parts/vacant
    with:
      path: ${{ inputs.folder }}
  fill:
    for_each: states.read.rows
    concurrency: 4
    idempotent: true
    tool: template_fill
    with:
      path: ${{ inputs.template }}
      values: ${{ item }}
      output: ${{ inputs.folder }}/${{ index + 1 }}.${{ last(split(inputs.template, ".")) }}
outputs:
  notes: ${{ states.read.notes }}
  files: ${{ map(states.fill, .path) }}
