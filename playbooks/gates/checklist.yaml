name: checklist
description: What the reviewer holds an agent's work to. Eject it to add your own rules
states:
  lists:
    value:
      document:
        - It does what the task asked, and no part of the task is left out.
        - No figure or fact is invented.
        - It is in the language that the task asked for, or else in the task's own.
      code:
        - It does what the task asked, and no part of the task is left out.
        - No test was weakened or removed, and no result is hard-coded to pass one.
outputs: ${{ states.lists }}
