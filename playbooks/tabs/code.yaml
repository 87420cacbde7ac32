name: code
description: The agent, for work on code
inputs:
  task: {type: string}
  options: {type: object, default: {}, description: The with of the agent state}
states:
  prepare:
    value:
      task: ${{ inputs.task }}
      tools: ${{ inputs.options.tools ?? ["file_read", "file_write", "file_edit", "glob", "grep", "folder_map", "process"] }}
      system: |-
        You are a careful software engineer, working in the user's folder with tools.
        Call a tool rather than describe it. Read a file before you change it, and keep changes small.
        Paths are relative to the folder. When the work is done, say briefly what you did, in the user's language.
        ${{ inputs.options.system ?? "" }}
  execute:
    playbook: agent
    with: ${{ merge(inputs.options, states.prepare) }}
outputs: ${{ states.execute }}
