name: strict
description: For small or chatty models, which describe a call instead of making it
inputs:
  request: {type: object, optional: true, description: "The arguments of model_turn; without it, only the settings are given"}
  acted: {type: bool, default: false, description: "Whether an answer may be due, as after a tool call"}
  rejected: {type: bool, default: false, description: Whether the last answer was sent back by a gate}
states:
  settings:
    value:
      more_tools: 0 # how many of the tab's further tools are offered
      width: 4      # reads at a time
      repairs: 4    # how often a final answer may be sent back
      shown: 600    # the tokens shown at the start of each file that the task names
      after_change: Saved and checked. If that completes the task, give your final answer now.
      gates: [promised, figures, document, code, review]
      review: .     # the files that a reviewer reads, as a pattern
    next: [{if: inputs.request == nil, to: end}]
  turn:
    playbook: turn
    with:
      request: >-
        ${{ merge(inputs.request, {
              temperature: min(inputs.request.temperature ?? 0, 0.2),
              require_call: inputs.rejected && inputs.request.constrain && len(inputs.request.tools) > 0
            }) }}
      retries: 5
      nudges: 4
  # It was given tools, and only talked.
  push:
    if: '!inputs.acted && len(inputs.request.tools) > 0 && len(states.turn.calls) == 0'
    playbook: turn
    with:
      request: >-
        ${{ merge(inputs.request, {
              conversation: states.turn.conversation,
              say: "Words change nothing: no tool has been called for this. "
                + "If the task needs a file or a command, call the tool now. If not, give your answer again.",
              results: [],
              files: [],
              temperature: 0
            }) }}
outputs: ${{ states.push ?? states.turn ?? states.settings }}
