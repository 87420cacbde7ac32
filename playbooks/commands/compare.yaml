name: compare
description: Show what differs between two documents, tables, text files or folders
inputs:
  before: {type: path}
  after: {type: path}
  key: {type: list, optional: true, description: The columns that identify a table's row}
states:
  tables:
    if: all([inputs.before, inputs.after], lower(#) matches `\.(csv|tsv|xlsx)$`)
    tool: table_diff
    with:
      before: ${{ inputs.before }}
      after: ${{ inputs.after }}
      key: ${{ inputs.key }}
    next: end
  documents:
    if: any([inputs.before, inputs.after], lower(#) matches `\.(docx|pptx|xlsx|pdf|hwpx)$`)
    tool: document_diff
    with:
      old: ${{ inputs.before }}
      new: ${{ inputs.after }}
    next: end
  texts:
    tool: file_diff
    with:
      before: ${{ inputs.before }}
      after: ${{ inputs.after }}
outputs:
  message: >-
    ${{ let same = states.tables?.same ?? states.documents?.same ?? states.texts?.same;
        same == true ? "They are the same." : "" }}
  rows: ${{ states.tables?.rows ?? states.documents?.changes }}
  columns added: ${{ states.tables?.columns_added }}
  columns removed: ${{ states.tables?.columns_removed }}
  notes: ${{ states.tables?.notes ?? states.documents?.unread }}
  diff: '${{ states.texts?.same == false ? states.texts?.text : "" }}'
