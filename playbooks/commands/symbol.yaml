name: symbol
description: Find where a name is defined and used
inputs:
  name: {type: string, description: "In any spelling, such as parse config"}
states:
  search:
    tool: code_search
    with:
      query: ${{ inputs.name }}
outputs:
  plain: ${{ states.search.text }}
