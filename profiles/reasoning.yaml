name: reasoning
description: For the strongest models
inputs:
  request: {type: object, description: The arguments of model_turn}
states:
  turn:
    playbook: turn
    with:
      request: "${{ merge(inputs.request, {think: true}) }}"
      retries: 3
      nudges: 1
outputs: ${{ states.turn }}
