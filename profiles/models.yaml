name: models
description: The context limits of model families, and the profile for each model
inputs:
  model: {type: string}
  window: {type: int, default: 0, description: From the configuration or the server; 0 if neither says}
  billions: {type: number, default: 0, description: The model's size; 0 if the server does not say}
vars:
  # In each table the first match wins.
  families:
    - {name: claude, window: 200000, usable: 180000}
    - {name: gemini, window: 1000000, usable: 900000}
    - {name: gpt-4, window: 128000, usable: 120000}
    - {name: deepseek, window: 128000, usable: 128000}
    - {name: "", window: 32000, usable: 32000} # Qwen, LLaMA and any unknown model
  profiles:
    - {name: '(^|[-_:/ ])([0-8](\.\d+)?b|\d{2,3}m)($|[-_:. ])|smol|tiny', profile: strict}
    - {name: 'claude-(opus|sonnet|fable)|gemini-.*pro|gpt-5|(^|/)o[134]($|-)|deepseek-(r1|reasoner)', profile: reasoning}
    - {name: "", profile: balanced}
states:
  family:
    value: ${{ find(vars.families, lower(inputs.model) contains .name) }}
outputs:
  usable: "${{ inputs.window in [0, states.family.window] ? states.family.usable : inputs.window }}"
  profile: >-
    ${{ inputs.billions > 0 && inputs.billions < 9 ? "strict"
        : find(vars.profiles, lower(inputs.model) matches .name).profile }}
  # The very smallest models invent tools and arguments unless the server holds them to JSON.
  constrain: ${{ inputs.billions > 0 && inputs.billions < 3 }}
