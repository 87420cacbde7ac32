name: cowork
description: The agent, for documents and data
inputs:
  task: {type: string}
  options: {type: object, default: {}, description: The with of the agent state}
states:
  prepare:
    value:
      task: ${{ inputs.task }}
      lead: true
      builds: false
      tools: >-
        ${{ inputs.options.tools
            ?? ["document_read", "data_pivot", "file_write", "docx_create", "xlsx_create", "tool_search"] }}
      more_tools: >-
        ${{ inputs.options?.tools != nil ? []
            : ["result_read", "glob", "table_read", "pptx_create",
               "document_plan", "document_assemble", "spawn_agent"] }}
      system: |-
        You are an office assistant, working in the user's folder with tools.
        Call a tool rather than describe it. Take every figure from a tool's result, and never invent one.
        A short document goes straight to its create tool. For three pages or more, use document_plan.
        Use each path exactly as the user wrote it, such as "sales.csv", with no folder added.
        When the work is done, say briefly what you made, in the user's language.
        ${{ inputs.options.system ?? "" }}
  execute:
    playbook: agent
    with: ${{ merge(inputs.options, states.prepare) }}
  commit:
    value: ${{ states.execute }}
outputs: ${{ states.commit }}
