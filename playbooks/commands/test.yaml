name: test
description: Run the project's tests, and list the failures
inputs:
  name: {type: string, optional: true, description: Only the test of this name}
  folder: {type: path, default: .}
states:
  test:
    tool: test_loop
    with:
      path: ${{ inputs.folder }}
      filter: ${{ inputs.name }}
outputs:
  plain: ${{ states.test.text }}
