name: chat
description: A plain model call, with no tools
inputs:
  task: {type: string}
  options: {type: object, default: {}, description: The with of the agent state}
states:
  execute:
    playbook: llm
    with:
      task: ${{ inputs.task }}
      system: ${{ inputs.options.system ?? "You are a helpful assistant. Answer in the user's language." }}
      schema: ${{ inputs.options?.schema }}
      files: ${{ inputs.options?.files }}
      temperature: ${{ inputs.options?.temperature }}
      max_tokens: ${{ inputs.options?.max_tokens }}
      conversation: ${{ inputs.options?.conversation }}
      repair: ${{ inputs.options?.repair }}
outputs: "${{ merge(states.execute, {files: [], iterations: 1}) }}"
