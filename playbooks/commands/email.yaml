name: email
description: Draft an email, or a reply to one. It sends nothing
inputs:
  gist: {type: string, description: What it is to say}
  answering: {type: path, optional: true, description: A file with the message to reply to}
states:
  earlier:
    if: inputs.answering != nil
    tool: document_read
    with:
      path: ${{ inputs.answering }}
  draft:
    llm: |
      ${{ states.earlier != nil ? "<received>\n" + states.earlier.text + "\n</received>\n\nReply to this message." : "" }}
      Write a short, polite business email, with a subject line, that says the following, in the same language. Invent no name, date or figure.

      ${{ inputs.gist }}
outputs:
  text: ${{ states.draft.text }}
