name: export
description: Write this conversation to a Markdown, Word, PDF or HTML file
inputs:
  file: {type: path, optional: true}
  chat_transcript: {type: string, default: ""}
vars:
  file: ${{ inputs.file ?? (run.started.Format("chat-20060102-150405") + ".md") }}
states:
  empty:
    if: inputs.chat_transcript == ""
    fail: Nothing has been said yet
  vacant:
    playbook: commands/parts/vacant
    with:
      path: ${{ vars.file }}
  write:
    playbook: commands/parts/document
    with:
      path: ${{ vars.file }}
      markdown: ${{ inputs.chat_transcript }}
outputs:
  files: ["${{ vars.file }}"]
