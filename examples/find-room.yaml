name: find-room
description: An agent reads a file to answer, and a check holds its answer to the file
inputs:
  notes: {type: path, default: examples/meeting.txt}
states:
  # The playbook reads the file too, so that the agent's word is not taken on trust.
  source:
    tool: file_read
    with:
      path: ${{ inputs.notes }}
  answer:
    agent: Read the file ${{ inputs.notes }} and tell me the number of the room.
    with:
      tools: [file_read]
      schema:
        type: object
        properties:
          room: {type: integer}
        required: [room]
    verify:
      - states.source.text contains "room " + string(result.data.room)
outputs:
  room: ${{ states.answer.data.room }}
