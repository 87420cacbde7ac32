name: code
description: The agent, for work on code
inputs:
  task: {type: string}
  options: {type: object, default: {}, description: The with of the agent state}
states:
  prepare:
    value:
      task: ${{ inputs.task }}
      lead: true
      builds: true
      tools: ${{ inputs.options.tools ?? ["file_read", "file_write", "file_edit", "grep", "process", "tool_search"] }}
      more_tools: '${{ inputs.options?.tools != nil ? [] : ["result_read", "glob", "folder_map", "spawn_agent"] }}'
      system: |-
        You are a careful software engineer, working in the user's folder with tools.
        Call a tool rather than describe it. Read a file before you change it, and keep changes small.
        Use each path exactly as the user wrote it, such as "notes.txt", with no folder added.
        When the work is done, say briefly what you did, in the user's language.
        ${{ inputs.options.system ?? "" }}
  execute:
    playbook: agent
    with: ${{ merge(inputs.options, states.prepare) }}
  commit:
    value: ${{ states.execute }}
outputs: ${{ states.commit }}
