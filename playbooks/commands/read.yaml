name: read
description: Show a document, a table or a web page, and let the model know it
inputs:
  source: {type: path, description: A file or a URL}
  page: {type: int, default: 1, description: Which part of a long file}
states:
  web:
    if: inputs.source matches "^https?://"
    tool: web_fetch
    with:
      url: ${{ inputs.source }}
    next: end
  file:
    tool: document_read
    with:
      path: ${{ inputs.source }}
      page: ${{ inputs.page }}
outputs:
  plain: ${{ states.web?.text ?? states.file?.text }}
  message: >-
    ${{ (states.file?.pages ?? 1) > 1
        ? "Part " + string(inputs.page) + " of " + string(states.file?.pages) + "."
        : "" }}
