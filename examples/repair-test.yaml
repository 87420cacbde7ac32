name: repair-test
description: Repair the failing tests in a worktree, review the change, and commit it on a branch of its own
inputs:
  name: {type: string, default: repair-test, description: The branch is ax/NAME}
permissions:
  mode: accept-edits
  allow: [build_run, test_loop]
states:
  tree:
    tool: enter_worktree
    with:
      name: ${{ inputs.name }}
  work:
    dir: ${{ states.tree.dir }}
    states:
      before:
        tool: test_loop
        next:
          - if: len(result.failures) == 0
            to: end
      repair:
        agent: |
          Fix the failing tests. Change the code, not the tests.
          ${{ states.before.text }}
        with:
          tools: [file_read, file_edit, code_search, test_loop]
      # The agent's own gate has run the tests, but nothing is committed on its word.
      after:
        tool: test_loop
        verify:
          - result.passed
      review:
        tool: code_review
        verify:
          - len(result.findings) == 0
      commit:
        tool: git_tool
        with:
          action: commit
          paths: ${{ states.review.files }}
          message: "Fix the failing tests\n\n${{ states.before.text }}"
  # After a failure the worktree stays, for a person to look at or for ax resume.
  leave:
    dir: ${{ states.tree.dir }}
    tool: exit_worktree
outputs:
  branch: '${{ states.work.commit?.branch ?? "none: no test fails" }}'
  review: ${{ states.work.review?.text ?? "" }}
