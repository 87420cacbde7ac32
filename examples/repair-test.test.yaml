# Written by hand. All the answers are made up: they test the playbook, and say nothing of any model.
steps:
  tree:
    tool: enter_worktree
    with: {name: repair-test}
    result: {dir: <workspace>/.ax-worktrees/repair-test}
  work/before:
    tool: test_loop
    dir: .ax-worktrees/repair-test
    result:
      passed: false
      failures: [{file: sum.test.js, line: 2}]
      text: "sum.test.js:2: adds: expected 3, got -1"
  work/repair:
    agent: |
      Fix the failing tests. Change the code, not the tests.
      sum.test.js:2: adds: expected 3, got -1
    with:
      tools: [file_read, file_edit, code_search, test_loop]
    dir: .ax-worktrees/repair-test
    result: {text: Now it adds., files: [sum.js]}
  work/after:
    result: {passed: true}
  work/review:
    result: {findings: [], files: [sum.js], text: 1 file changed}
  work/commit:
    tool: git_tool
    with:
      action: commit
      paths: [sum.js]
      message: "Fix the failing tests\n\nsum.test.js:2: adds: expected 3, got -1"
    dir: .ax-worktrees/repair-test
    result: {branch: ax/repair-test}
  leave:
    tool: exit_worktree
    dir: .ax-worktrees/repair-test
outputs:
  branch: ax/repair-test
  review: 1 file changed
