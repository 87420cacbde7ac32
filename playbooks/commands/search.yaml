name: search
description: Find words in all the documents and text files of a folder
inputs:
  words: {type: string, description: What to look for}
  folder: {type: path, default: .}
states:
  search:
    tool: document_search
    with:
      query: ${{ inputs.words }}
      path: ${{ inputs.folder }}
  texts:
    tool: grep
    with:
      pattern: ${{ inputs.words }}
      path: ${{ inputs.folder }}
      literal: true
      ignore_case: true
      limit: 50
  others:
    value: ${{ filter(states.texts.matches, .path not in states.search.paths) }}
outputs:
  message: 'Found: ${{ states.search.count + len(states.others) }}${{ states.texts.truncated ? " or more" : "" }}'
  rows: >-
    ${{ concat(map(states.search.hits, ({file: .path, where: .where, text: .text})),
    map(states.others, ({file: .path, where: "line " + string(.line), text: .text}))) }}
  not read: ${{ states.search?.unread }}
