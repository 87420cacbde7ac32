name: do
description: One message of a chat, or the task of ax do
inputs:
  task: {type: string}
  tab: {type: string, default: cowork}
  files: {type: list, optional: true, description: Text files and images to show the model}
  profile: {type: string, optional: true}
  conversation: {type: string, optional: true}
  budget: {type: int, optional: true, description: Given when the conversation has grown past this many tokens}
  known: {type: string, optional: true, description: What slash commands have found since the last message}
states:
  recall:
    if: inputs.known != nil
    tool: conversation_add
    with:
      conversation: ${{ inputs.conversation }}
      text: ${{ inputs.known }}
  shorten:
    if: inputs.budget != nil
    playbook: ${{ "condense" }}
    with:
      conversation: ${{ states.recall?.conversation ?? inputs.conversation }}
      budget: ${{ inputs.budget }}
  task:
    agent: ${{ inputs.task }}
    with:
      tab: ${{ inputs.tab }}
      files: ${{ inputs.files }}
      profile: ${{ inputs.profile }}
      conversation: ${{ states.shorten?.conversation ?? states.recall?.conversation ?? inputs.conversation }}
outputs: ${{ states.task }}
