name: diff
description: Show what is not committed, or the changes since a commit
inputs:
  ref: {type: string, optional: true, description: "A commit, a branch or a range"}
  paths: {type: list, optional: true}
states:
  status:
    tool: git_tool
    with: {action: status}
  staged:
    if: inputs.ref == nil && any(states.status.files, .staged)
    tool: git_tool
    with:
      action: diff
      staged: true
      paths: ${{ inputs.paths }}
  diff:
    tool: git_tool
    with:
      action: diff
      ref: ${{ inputs.ref }}
      paths: ${{ inputs.paths }}
outputs:
  staged: '${{ states.status.files | filter(.staged) | map(.path) }}'
  diff: '${{ trim((states.staged?.text ?? "") + "\n" + states.diff.text) }}'
  untracked: '${{ states.status.files | filter(.status == "untracked") | map(.path) }}'
