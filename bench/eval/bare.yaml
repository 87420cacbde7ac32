name: agent
description: The baseline, which takes the agent's place - call the model, run its calls, and stop when it stops calling
inputs:
  task: string
  system: string
  tools: list
  max_iterations: int
  max_tokens: int
  more_tools: list
  lead: bool
  builds: bool
vars: {turns: 0}
states:
  # The same tools as the agent offers under this model's profile.
  prepare:
    playbook: prepare
    with: {task: "${{ inputs.task }}"}
  turn:
    tool: model_turn
    with:
      system: ${{ trim(inputs.system) }}
      tools: ${{ concat(inputs.tools, take(inputs.more_tools, states.prepare.settings.more_tools)) }}
      temperature: 0
      max_tokens: ${{ inputs.max_tokens }}
      conversation: ${{ states.turn?.conversation }}
      say: '${{ vars.turns == 0 ? inputs.task : "" }}'
      results: "${{ map(states.calls ?? [], ({id: .id, text: .text})) }}"
    next: [{if: len(result.calls) == 0, to: end}]
  calls:
    for_each: states.turn.calls
    tool: tool_call
    with: {call: "${{ item }}", offered: "${{ states.turn.offered }}"}
  count:
    set: {turns: "${{ vars.turns + 1 }}"}
    next: [{if: vars.turns < inputs.max_iterations, to: turn}]
  give_up:
    fail: Out of iterations
outputs:
  text: ${{ states.turn.text }}
