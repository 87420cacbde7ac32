name: strict
description: For small or chatty models
inputs:
  request: {type: object, description: The arguments of model_turn}
states:
  turn:
    playbook: turn
    with:
      request: "${{ merge(inputs.request, {temperature: min(inputs.request.temperature ?? 0.1, 0.2)}) }}"
      retries: 5
      nudges: 4
outputs: ${{ states.turn }}
