name: commit
description: Commit what is staged, or else every change, with a message that the model drafts
inputs:
  message: {type: string, optional: true, description: In place of the model's}
states:
  status:
    tool: git_tool
    with: {action: status}
    next: [{if: len(result.files) == 0, to: end}]
  staged:
    value: ${{ any(states.status.files, .staged) }}
  paths:
    value: ${{ states.status.files | filter(.staged || !states.staged) | map(.path) | uniq() }}
  changes:
    tool: code_review
    with:
      paths: ${{ states.paths }}
  _draft:
    if: inputs.message == nil
    llm: |
      <changes>
      ${{ states.changes.text[:8000] }}
      </changes>

      Write the commit message for these changes: one line of at most 70 characters, in the imperative. Give only that line.
    with: {temperature: 0}
  message:
    value: ${{ inputs.message ?? trim(trim(states._draft?.text ?? ""), "\"`") }}
  confirm:
    ask: |-
      ${{ join(take(states.paths, 30), "\n") }}
      ${{ join(map(states.changes.findings, "! " + .file + ":" + string(.line) + ": " + .message + "\n"), "") }}
      Commit ${{ len(states.paths) }} in all, as "${{ states.message }}"?
    with: {type: bool}
    next: [{if: not result.answer, to: end}]
  add:
    if: not states.staged
    tool: git_tool
    with:
      action: add
      paths: ${{ states.paths }}
  commit:
    tool: git_tool
    with:
      action: commit
      message: ${{ states.message }}
outputs:
  message: ${{ states.commit?.text ?? "Nothing was committed." }}
