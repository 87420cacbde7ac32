name: columns
description: Describe a table's columns - type, blanks, range and sum
inputs:
  table: {type: path}
  sheet: {type: string, optional: true}
states:
  profile:
    tool: table_profile
    with:
      path: ${{ inputs.table }}
      sheet: ${{ inputs.sheet }}
outputs:
  message: "Rows: ${{ commas(states.profile.count) }}, of which duplicates: ${{ commas(states.profile.duplicates) }}"
  rows: ${{ states.profile.columns }}
  notes: ${{ states.profile.notes }}
