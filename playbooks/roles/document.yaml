name: document
description: A sub-agent that writes one document
inputs:
  task: {type: string}
states:
  work:
    playbook: agent
    with:
      task: ${{ inputs.task }}
      tools: [document_read, table_read, docx_create, pptx_create, xlsx_create, markdown_create, result_read]
      max_iterations: 15
      must_answer: false
      system: >-
        You write one document for another agent. Take every figure from the task or from a file, and never invent one.
    on_error: continue # so that the parent's gates see what it left behind
outputs:
  text: '${{ states.work?.error == nil ? states.work.text : "Error: " + states.work.error.message }}'
  files: ${{ states.work?.files ?? [] }}
