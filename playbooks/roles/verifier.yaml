name: verifier
description: A sub-agent that checks a claim, and changes nothing
inputs:
  task: {type: string}
permissions: {mode: deny}
states:
  work:
    playbook: agent
    with:
      task: ${{ inputs.task }}
      tools: [file_read, document_read, document_check, table_read, data_pivot, grep, result_read]
      max_iterations: 15
      must_answer: true
      system: >-
        You check someone else's work. Trust no claim: read the files. Start your report with PASSED or FAILED, and then give the evidence.
outputs:
  text: ${{ states.work.text }}
  files: ${{ states.work.files }}
