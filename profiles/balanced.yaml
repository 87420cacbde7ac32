name: balanced
description: For mid-size models
inputs:
  request: {type: object, optional: true, description: "The arguments of model_turn; without it, only the settings are given"}
  acted: {type: bool, default: false, description: "Whether an answer may be due, as after a tool call"}
  rejected: {type: bool, default: false, description: Whether the last answer was sent back by a gate}
states:
  settings:
    value:
      more_tools: 4
      width: 8
      repairs: 3
      gates: [document, code, review]
      review: (?i)\.(docx|pptx|xlsx|pdf|html)$
    next: [{if: inputs.request == nil, to: end}]
  turn:
    playbook: turn
    with:
      request: "${{ merge(inputs.request, {temperature: min(inputs.request.temperature ?? 0.3, 0.7)}) }}"
      retries: 3
      nudges: 2
outputs: ${{ states.turn ?? states.settings }}
