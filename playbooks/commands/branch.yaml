name: branch
description: List the branches, or go to one, which is made if it is new
inputs:
  name: {type: string, optional: true}
states:
  list:
    tool: git_tool
    with: {action: branch}
    next: [{if: inputs.name == nil, to: end}]
  # It may be a branch that only a remote has.
  switch:
    tool: git_tool
    with: &switch
      action: switch
      ref: ${{ inputs.name }}
    on_error: create
    next: end
  create:
    if: inputs.name not in states.list.names
    tool: git_tool
    with:
      action: branch
      ref: ${{ inputs.name }}
  enter: {tool: git_tool, with: *switch}
outputs:
  plain: '${{ inputs.name == nil ? states.list.text : "" }}'
  message: >-
    ${{ inputs.name == nil ? ""
        : (states.create != nil ? "On the new branch " : "On the branch ") + inputs.name }}
