name: grep
description: Find lines that match a regular expression
inputs:
  pattern: {type: string}
  folder: {type: path, default: .}
  glob: {type: string, optional: true, description: Only files such as *.go}
states:
  grep:
    tool: grep
    with:
      pattern: ${{ inputs.pattern }}
      path: ${{ inputs.folder }}
      glob: ${{ inputs.glob }}
outputs:
  plain: '${{ join(map(states.grep.matches, .path + ":" + string(.line) + ": " + .text), "\n") }}'
  message: >-
    ${{ len(states.grep.matches) == 0 ? "No line matches."
        : states.grep.truncated ? "There are more: narrow the search."
        : "" }}
  not read: ${{ states.grep?.unread }}
