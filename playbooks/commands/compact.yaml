name: compact
description: Condense the conversation, to make room
inputs:
  chat_talk: {type: object, default: {}}
states:
  empty:
    if: inputs.chat_talk?.conversation == nil
    fail: Nothing has been said yet
  shorten:
    playbook: condense
    with:
      conversation: ${{ inputs.chat_talk.conversation }}
      budget: ${{ max(1, int(0.75 * inputs.chat_talk.tokens)) }}
    on_error: continue
  broken:
    if: states.shorten.error != nil && states.shorten.error.kind != "overflow"
    fail: ${{ states.shorten.error.message }}
outputs:
  message: >-
    ${{ states.shorten.error != nil ? "The conversation is too short to gain from it." :
    "The conversation now takes " + commas(states.shorten.tokens) + " tokens." }}
