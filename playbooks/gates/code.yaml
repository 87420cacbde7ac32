name: code
description: Checks the syntax of changed files, and then builds and tests their projects
inputs:
  files: {type: list, default: [], description: The paths that changed}
  build: {type: bool, default: false, description: Also build and test}
  task: {type: string, default: "", description: What the agent was asked to do}
  rewritten: {type: list, default: [], description: The paths that were written whole}
  failing: {type: bool, default: false, description: Whether the build or the tests failed last time}
vars:
  queue: []     # the calls still to make
  results: []   # of the checks so far
  notes: []
  built: false
states:
  syntax:
    if: len(inputs.files) > 0
    tool: syntax_check
    with:
      paths: ${{ inputs.files }}
      compare: true
  # An old error counts too in a file that was written whole, or that the task says to mend.
  owned:
    if: states.syntax != nil
    value: >-
      ${{ let task = lower(inputs.task);
          let saysBroken = task matches "broken|invalid|malformed|pars(e|ing)|깨[진져졌]";
          let asksToMend = "(fix|repair|mend) (the file )?\\S*FILE|FILE\\S* (파일\\S* )?고[쳐치]";
          map(states.syntax.failures,
            let name = lower(last(split(.file, "/")));
            let toMend = task contains name && (saysBroken || replace(task, name, "FILE") matches asksToMend);
            .file in inputs.rewritten || toMend ? merge(#, {old: false}) : #) }}
  changes:
    if: inputs.build && all(states.owned ?? [], .old)
    tool: code_changes
    with:
      files: ${{ inputs.files }}
  plan:
    set:
      results: '${{ states.syntax == nil ? [] : [{failures: states.owned}] }}'
      notes: >-
        ${{ let unchecked = filter(states.syntax?.unchecked ?? [], .checker);
            concat(
              states.changes?.notes ?? [],
              map(unchecked, "The syntax of " + .file + " was not checked: " + .reason + ".")) }}
      queue: >-
        ${{ concat(
              map(states.changes?.build ?? [], ({name: "build_run", arguments: {path: #, compare: true}})),
              map(states.changes?.test ?? [], ({name: "test_loop", arguments: {path: #, compare: true}}))) }}
    next:
      - if: len(vars.queue) == 0
        to: judge

  # Builds and tests run what the model wrote, so they are its calls.
  check:
    tool: tool_call
    with:
      call: ${{ vars.queue[0] }}
      offered: [build_run, test_loop]
      data: true
  gather:
    set:
      # After a refusal or a new failure, the rest would only ask or fail again.
      queue: '${{ states.check.refused || any(states.check.data?.failures ?? [], !.old) ? [] : vars.queue[1:] }}'
      results: '${{ states.check.ok ? concat(vars.results, [states.check.data]) : vars.results }}'
      built: ${{ vars.built || states.check.ok && states.check.data.passed }}
      notes: >-
        ${{ let check = states.check;
            let skipped = check.name == "build_run" ? "Not built or tested: " : "Not tested: ";
            concat(vars.notes,
              !check.ok ? [skipped + trimPrefix(check.text, "Error: ")]
              : !check.data.passed && len(check.data.failures) == 0 ? [check.text]
              : check.data.notes) }}
    next:
      - if: len(vars.queue) > 0
        to: check

  judge:
    if: any(vars.results, len(.failures) > 0)
    tool: code_findings
    with:
      task: ${{ inputs.task }}
      failures: ${{ flatten(map(vars.results, .failures)) }}
      earlier: '${{ flatten(map(vars.results, #?.earlier ?? [])) }}'
  tell:
    for_each: 'concat(vars.notes, map(states.judge?.old ?? [], "Failed before this run too: " + #))'
    tool: report
    with:
      text: ${{ item }}
outputs:
  # A failure is not mended by the check that found it being refused.
  findings: >-
    ${{ let unproven = inputs.failing && states.check?.ok == false;
        concat(
          states.judge?.findings ?? [],
          unproven ? ["The build or the tests failed, and could not be run again. " + last(vars.notes)] : []) }}
  built: ${{ vars.built }}
  failing: >-
    ${{ let found = len(states.judge?.findings ?? []) > 0;
        states.check == nil ? inputs.failing && found : found || inputs.failing && !states.check.ok }}
