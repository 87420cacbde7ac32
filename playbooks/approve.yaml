name: approve
description: Puts an agent's plan to the user, who approves it, has it changed, or refuses it
inputs:
  plan: {type: string}
states:
  ask:
    tool: plan_approval
    with:
      plan: ${{ inputs.plan }}
  refused:
    if: '!states.ask.approved && states.ask.reason == ""'
    fail: The plan was not approved
    with: {kind: denied}
  steps:
    if: states.ask.approved
    tool: track_plan
    with:
      text: '${{ states.ask.reason matches "(?m)^ ?1[.)]" ? states.ask.reason : inputs.plan }}'
outputs:
  approved: ${{ states.ask.approved }}
  steps: ${{ states.steps?.steps ?? [] }}
  say: >-
    ${{ !states.ask.approved ? "Change the plan, and give all of it again: " + states.ask.reason :
    states.ask.reason != "" ? "Carry out the plan now, with this change: " + states.ask.reason :
    "The plan is approved. Carry it out now." }}
