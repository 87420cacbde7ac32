name: document
description: For long writing, section by section
inputs:
  request: {type: object, optional: true, description: "The arguments of model_turn; without it, only the settings are given"}
  acted: {type: bool, default: false, description: "Whether an answer may be due, as after a tool call"}
  rejected: {type: bool, default: false, description: Whether the last answer was sent back by a gate}
states:
  settings:
    value:
      more_tools: 100
      width: 8
      repairs: 3
      gates: [promised, document, code, review]
      review: (?i)\.(docx|pptx|xlsx|pdf|html|md)$
      advice: For three pages or more, call document_plan, write each section in turn, and then call document_assemble.
    next: [{if: inputs.request == nil, to: end}]
  turn:
    playbook: turn
    with:
      request: >-
        ${{ merge(inputs.request, {
              temperature: min(inputs.request.temperature ?? 0.5, 0.8),
              max_tokens: inputs.request.max_tokens ?? 16000
            }) }}
      retries: 3
      nudges: 2
outputs: ${{ states.turn ?? states.settings }}
