name: date
description: Count days and business days, as in 2026-03-02 10bd
inputs:
  from: {type: date, optional: true, description: Today if left out}
  add: {type: string, optional: true, description: "Such as 3d, -1mo or 10bd (business days)"}
  until: {type: date, optional: true, description: A date to count to}
states:
  count:
    tool: date_tool
    with:
      date: '${{ inputs.from != nil ? string(inputs.from) : nil }}'
      add: ${{ inputs.add }}
      until: '${{ inputs.until != nil ? string(inputs.until) : nil }}'
outputs:
  message: ${{ states.count.date }}, ${{ states.count.weekday }}, week ${{ states.count.week }}
  days: ${{ states.count?.until?.days }}
  business days: ${{ states.count?.until?.business_days }}
  note: ${{ states.count?.note }}
