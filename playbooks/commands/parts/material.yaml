name: material
description: The text that a command works on - a file's, a web page's, or the words themselves
inputs:
  source: {type: string, optional: true}
  otherwise: {type: string, default: "", description: What to take if there is no source}
vars:
  source: ${{ trim(inputs.source ?? "") }}
states:
  page:
    if: 'vars.source matches `^https?://\S+$`'
    tool: web_fetch
    with:
      url: ${{ vars.source }}
    next: end
  found:
    if: 'vars.source != "" && len(vars.source) < 260 && vars.source matches `^[^\n]*\.\w+$|^\S+$`'
    tool: file_info
    with:
      path: ${{ vars.source }}
    on_error: continue
  # A file's name with a slip in it is an error, and not the text to work on.
  file:
    if: 'states.found?.kind == "file" || vars.source matches `(?i)^\S+\.(txt|md|csv|docx|xlsx|pptx|pdf|hwpx|html)$`'
    tool: document_read
    with:
      path: ${{ vars.source }}
    next: end
  nothing:
    if: vars.source == "" && inputs.otherwise == ""
    fail: "There is nothing to work on: give a file or some text"
    with: {kind: input}
outputs:
  text: '${{ states.page?.text ?? states.file?.text ?? (vars.source != "" ? vars.source : inputs.otherwise) }}'
