name: lint
description: Run the project's linter
inputs:
  folder: {type: path, default: .}
states:
  lint:
    tool: lint_run
    with:
      path: ${{ inputs.folder }}
outputs:
  plain: ${{ states.lint.text }}
