name: code
description: Checks the syntax of changed files
inputs:
  files: {type: list, default: [], description: The paths that changed}
  build: {type: bool, default: false, description: Also build and test}
  task: {type: string, default: "", description: What the agent was asked to do}
states:
  syntax:
    if: len(inputs.files) > 0
    tool: syntax_check
    with:
      paths: ${{ inputs.files }}
outputs:
  findings: ${{ states.syntax?.findings ?? [] }}
