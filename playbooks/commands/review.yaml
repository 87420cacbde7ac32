name: review
description: Review what is not committed, or a commit or a range
inputs:
  ref: {type: string, optional: true, description: Such as HEAD~1 or main..HEAD}
states:
  changes:
    tool: code_review
    with:
      ref: ${{ inputs.ref }}
    next: [{if: len(result.files) == 0, to: end}]
  review:
    llm: |
      <changes>
      ${{ states.changes.text }}
      </changes>

      Review these changes. List only real faults, such as wrong logic, a missed case, lost data or a security hole: the worst first,
      each with its file and line, and how to mend it. If there is none, say so.
    with: {temperature: 0}
  slips:
    if: len(states.changes.findings) > 0
    tool: report
    with:
      gate: slips
      verdict: found
      text: '${{ join(map(states.changes.findings, .file + ":" + string(.line) + ": " + .message), "\n") }}'
outputs:
  text: ${{ states.review?.text ?? "There is no change to review." }}
