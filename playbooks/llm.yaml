name: llm
description: What an llm state does
inputs:
  task: {type: string}
  system: {type: string, optional: true}
  schema: {type: object, optional: true}
  files: {type: list, optional: true}
  temperature: {type: number, optional: true}
  max_tokens: {type: int, optional: true}
  conversation: {type: string, optional: true}
  repairs: {type: int, default: 2}
  repair: {type: object, optional: true, description: The previous result and what a gate found in it}
states:
  answer:
    playbook: turn
    with:
      nudges: ${{ inputs.repairs }}
      request:
        system: ${{ inputs.system }}
        schema: ${{ inputs.schema }}
        temperature: ${{ inputs.temperature }}
        max_tokens: ${{ inputs.max_tokens }}
        conversation: ${{ inputs.repair?.previous.conversation ?? inputs.conversation }}
        files: "${{ inputs.repair == nil ? inputs.files : nil }}"
        say: >-
          ${{ inputs.repair == nil ? inputs.task
              : "Your answer did not pass these checks:\n- " + join(inputs.repair.findings, "\n- ")
                + "\nGive the whole answer again, corrected." }}
outputs:
  text: ${{ states.answer.text }}
  data: ${{ states.answer.data }}
  conversation: ${{ states.answer.conversation }}
