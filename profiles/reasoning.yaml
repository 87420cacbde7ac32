name: reasoning
description: For the strongest models, which think first and need no pushing
inputs:
  request: {type: object, optional: true, description: "The arguments of model_turn; without it, only the settings are given"}
  acted: {type: bool, default: false, description: "Whether an answer may be due, as after a tool call"}
  rejected: {type: bool, default: false, description: Whether the last answer was sent back by a gate}
states:
  settings:
    value:
      more_tools: 100
      width: 12
      repairs: 2
      gates: [document, code, review]
      review: (?i)\.(docx|pptx|pdf)$
    next: [{if: inputs.request == nil, to: end}]
  turn:
    playbook: turn
    with:
      request: "${{ merge(inputs.request, {think: true}) }}"
      retries: 3
      nudges: 1
outputs: ${{ states.turn ?? states.settings }}
