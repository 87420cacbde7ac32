name: judge
description: The gate on a drafted playbook
inputs:
  request: {type: string}
  draft: {type: string}
states:
  review:
    tool: draft_review
    with:
      request: ${{ inputs.request }}
      draft: ${{ inputs.draft }}
outputs:
  findings: ${{ states.review.findings }}
