name: duplicates
description: Find files with the same content
inputs:
  folder: {type: path, default: .}
states:
  find:
    tool: file_duplicates
    with:
      path: ${{ inputs.folder }}
outputs:
  message: >-
    ${{ len(states.find.groups) == 0 ? "No two files are the same."
        : "The copies take " + commas(states.find.wasted) + " bytes." }}
  rows: '${{ map(states.find.groups, ({bytes: .bytes, files: join(.paths, ", ")})) }}'
  not read: ${{ states.find?.unread }}
