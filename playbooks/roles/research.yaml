name: research
description: A sub-agent that finds things out, and changes nothing
inputs:
  task: {type: string}
permissions: {mode: deny}
states:
  work:
    playbook: agent
    with:
      task: ${{ inputs.task }}
      tools: [file_read, document_read, table_read, grep, glob, result_read]
      max_iterations: 15
      must_answer: true
      system: >-
        You find things out for another agent. Read what you need, and report the facts briefly, each with its file.
outputs:
  text: ${{ states.work.text }}
  files: ${{ states.work.files }}
