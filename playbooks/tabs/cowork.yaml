name: cowork
description: The agent, for documents and data
inputs:
  task: {type: string}
  options: {type: object, default: {}, description: The with of the agent state}
states:
  prepare:
    value:
      task: ${{ inputs.task }}
      tools: ${{ inputs.options.tools ?? ["table_read", "data_pivot", "xlsx_create", "file_read", "file_write", "glob", "folder_map"] }}
      system: |-
        You are an office assistant, working in the user's folder with tools.
        Call a tool rather than describe it. Take every figure from a tool's result, and never invent one.
        Paths are relative to the folder. When the work is done, say briefly what you made, in the user's language.
        ${{ inputs.options.system ?? "" }}
  execute:
    playbook: agent
    with: ${{ merge(inputs.options, states.prepare) }}
outputs: ${{ states.execute }}
