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
outputs:
  message: "Found: ${{ states.search.count }}"
  rows: '${{ map(states.search.hits, ({file: .path, where: .where, text: .text})) }}'
  not read: ${{ states.search?.unread }}
