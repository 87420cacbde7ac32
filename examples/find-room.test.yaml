# Written by hand. The agent's answers are made up: they test the playbook, and say nothing of any model.
steps:
  source:
    tool: file_read
    with: {path: examples/meeting.txt}
    result:
      text: The budget meeting is in room 417, and starts at 14:30.
  # A room that is not in the file goes back to the agent.
  answer:
    agent: Read the file examples/meeting.txt and tell me the number of the room.
    result:
      data: {room: 1430}
  answer!repair1:
    result:
      data: {room: 417}
outputs:
  room: 417
