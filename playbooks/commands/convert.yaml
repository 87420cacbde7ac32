name: convert
description: Convert a table, a document or an image to the format of another file name
inputs:
  file: {type: path}
  output: {type: path, description: Its extension is the format}
states:
  vacant:
    playbook: commands/parts/vacant
    with:
      path: ${{ inputs.output }}
  image:
    if: lower(inputs.output) matches `\.(png|jpe?g|gif|bmp|tiff?)$`
    tool: image_edit
    with: &both
      path: ${{ inputs.file }}
      output: ${{ inputs.output }}
    next: end
  table:
    if: lower(inputs.output) matches `\.(csv|tsv|xlsx|jsonl?|ya?ml)$`
    tool: data_convert
    with: *both
    next: end
  read:
    tool: document_read
    with:
      path: ${{ inputs.file }}
  write:
    playbook: commands/parts/document
    with:
      path: ${{ inputs.output }}
      markdown: ${{ states.read.text }}
outputs:
  message: >-
    ${{ states.read != nil && !(lower(inputs.file) endsWith ".md")
        ? "The text and the tables were carried over, and not the layout or the pictures."
        : "" }}
  notes: ${{ states.table?.notes ?? states.read?.unread }}
  files: ["${{ inputs.output }}"]
