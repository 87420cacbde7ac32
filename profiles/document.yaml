name: document
description: For long writing
inputs:
  request: {type: object, description: The arguments of model_turn}
states:
  turn:
    playbook: turn
    with:
      request: "${{ merge(inputs.request, {max_tokens: inputs.request.max_tokens ?? 16000}) }}"
      retries: 3
      nudges: 2
outputs: ${{ states.turn }}
