name: agent
description: "The agent loop: plan, execute, observe, evaluate"
inputs:
  task: {type: string}
  system: {type: string, optional: true}
  tools: {type: list, default: []}
  profile: {type: string, default: balanced}
  max_iterations: {type: int, default: 25}
  schema: {type: object, optional: true}
  files: {type: list, optional: true}
  temperature: {type: number, optional: true}
  max_tokens: {type: int, optional: true}
  conversation: {type: string, optional: true}
  repair: {type: object, optional: true, description: The previous result and what a gate found in it}
vars:
  conversation: ${{ inputs.repair?.previous.conversation ?? inputs.conversation }}
  iterations: ${{ inputs.repair?.previous.iterations ?? 0 }}
  written: ${{ inputs.repair?.previous.files ?? [] }}
  # What the model is told next.
  say: >-
    ${{ inputs.repair == nil ? inputs.task :
    "The work is not done. These checks failed:\n- " + join(inputs.repair.findings, "\n- ") + "\nFix them now." }}
  attachments: "${{ inputs.repair == nil ? inputs.files : nil }}"
  results: []
states:
  plan:
    playbook: profiles/${{ inputs.profile }}
    with:
      request:
        system: ${{ inputs.system }}
        tools: ${{ inputs.tools }}
        temperature: ${{ inputs.temperature }}
        max_tokens: ${{ inputs.max_tokens }}
        conversation: ${{ vars.conversation }}
        results: ${{ vars.results }}
        say: ${{ vars.say }}
        files: ${{ vars.attachments }}

  execute:
    for_each: states.plan.calls
    tool: tool_call
    with:
      call: ${{ item }}
      offered: ${{ inputs.tools }}

  observe:
    set:
      conversation: ${{ states.plan.conversation }}
      iterations: ${{ vars.iterations + 1 }}
      results: "${{ states.execute | filter(# != nil) | map(({id: .id, text: .text})) }}"
      written: "${{ uniq(concat(vars.written, flatten(map(states.execute, #?.files ?? [])))) }}"
      say: null
      attachments: null

  evaluate:
    next:
      - if: len(states.plan.calls) == 0
        to: shape
      - if: vars.iterations < min(inputs.max_iterations, 200)
        to: plan

  out_of_iterations:
    fail: The agent did not finish within its limit of ${{ vars.iterations }} iterations (max_iterations)

  # A model that is held to a schema cannot call tools, so the schema comes after the work.
  shape:
    if: inputs.schema != nil
    playbook: llm
    with:
      task: Now give your final answer as JSON.
      schema: ${{ inputs.schema }}
      conversation: ${{ vars.conversation }}
outputs:
  text: ${{ states.plan.text }}
  data: ${{ states.shape?.data }}
  conversation: ${{ states.shape?.conversation ?? vars.conversation }}
  files: ${{ vars.written }}
  iterations: ${{ vars.iterations }}
