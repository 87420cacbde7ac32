name: balanced
description: For mid-size models
inputs:
  request: {type: object, description: The arguments of model_turn}
states:
  turn:
    playbook: turn
    with:
      request: "${{ merge(inputs.request, {temperature: min(inputs.request.temperature ?? 0.3, 0.7)}) }}"
      retries: 3
      nudges: 2
outputs: ${{ states.turn }}
