name: backup
description: Copy files into a dated folder, several at a time, after asking
inputs:
  pattern: {type: string, default: "examples/*.yaml"}
  to: {type: path, default: out/backup}
vars:
  folder: ${{ inputs.to }}/${{ run.started.Format("2006-01-02") }}
states:
  found:
    tool: glob
    with:
      pattern: ${{ inputs.pattern }}
  confirm:
    ask: Copy ${{ len(states.found.paths) }} files to ${{ vars.folder }}?
    with: {type: bool, default: true}
    next:
      - if: not result.answer
        to: end
  copy:
    for_each: states.found.paths
    as: file
    concurrency: 4
    idempotent: true
    retry: {times: 2, delay: 1s}
    run: |
      mkdir -p "$(dirname ${{ vars.folder }}/${{ file }})"
      cp ${{ file }} ${{ vars.folder }}/${{ file }}
    verify:
      - run: cmp ${{ file }} ${{ vars.folder }}/${{ file }}
outputs:
  copied: ${{ len(states.copy ?? []) }}
  folder: ${{ vars.folder }}
