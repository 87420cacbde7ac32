name: fix
description: Have the agent fix a problem, or else the failing tests
inputs:
  problem: {type: string, optional: true}
  chat_turn: {type: object, default: {}}
states:
  before:
    if: inputs.problem == nil
    tool: test_loop
    next: [{if: len(result.failures) == 0, to: end}]
  fix:
    playbook: do
    with: >-
      ${{ merge(inputs.chat_turn, {
            tab: "code",
            task: inputs.problem != nil
              ? "Find the cause of this problem, and fix it: " + inputs.problem
              : "Fix the failing tests. Change the code, not the tests.\n" + states.before?.text
          }) }}
  after:
    if: inputs.problem == nil
    tool: test_loop
    verify: [result.passed]
outputs:
  text: ${{ states.fix?.text ?? "No test fails. Say what is wrong, as in /fix the login page is blank" }}
  files: ${{ states.fix?.files }}
