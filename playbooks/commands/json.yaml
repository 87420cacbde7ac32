name: json
description: Query a JSON or YAML file with jq
inputs:
  file: {type: path}
  query: {type: string, default: .}
states:
  query:
    tool: json_tool
    with:
      path: ${{ inputs.file }}
      query: ${{ inputs.query }}
outputs:
  plain: ${{ toJSON(states.query.value) }}
