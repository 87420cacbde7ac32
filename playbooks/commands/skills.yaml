name: skills
description: Show the skills and the instructions that an agent starts with here
states:
  known:
    tool: agent_context
    with: {task: ""}
outputs:
  message: >-
    ${{ len(states.known.skills) == 0 && states.known.instructions == ""
        ? "There is no skill, and no AGENTS.md: /init writes one."
        : "" }}
  rows: ${{ states.known.skills }}
  plain: ${{ states.known.instructions }}
