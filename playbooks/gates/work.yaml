name: work
description: The gates on an agent's work. Those that need no model come first, and then a reviewer
inputs:
  task: {type: string}
  files: {type: list}
  finishing: {type: bool}
  answer: {type: string, default: ""}
  calls: {type: list, default: [], description: The results of the agent's calls}
  builds: {type: bool, default: false}
  settings: {type: object, description: The profile's}
  open: {type: list, default: [], description: The gates that had findings last time}
vars:
  gates: ${{ inputs.settings.gates }}
  documents: >-
    ${{ filter(inputs.files,
          lower(#) matches "\\.((doc|ppt|xls)[xm]?|hwpx?|pdf|html?|md|txt|csv|tsv|png|jpe?g|gif|bmp|webp|svg)$") }}
  reviewed: '${{ filter(inputs.files, # matches inputs.settings.review && # not contains ".drafts/") }}'
  # What a figure may come from: the task, and the results of the calls that wrote nothing.
  sources: >-
    ${{ inputs.finishing
        ? concat([inputs.task], inputs.calls | filter(.ok && len(.files) == 0) | map(.text))
        : nil }}
# A playbook whose name is an expression is loaded only when it is used.
states:
  # A file that the user would not let it write is not asked for again.
  promised:
    if: inputs.finishing && "promised" in vars.gates && none(inputs.calls, .refused && !.reads)
    tool: promised_files
    with:
      task: ${{ inputs.task }}

  # An answer about data must not rest on sums done in the model's head.
  figures:
    if: >-
      inputs.finishing && "figures" in vars.gates
      && !inputs.builds && len(vars.sources) > 1 && len(inputs.files) == 0
    tool: unsourced_figures
    with:
      text: ${{ inputs.answer }}
      sources: ${{ vars.sources }}

  document:
    for_each: '"document" in vars.gates ? vars.documents : []'
    playbook: ${{ "gates/document" }}
    with:
      path: ${{ item }}
      sections: ${{ map(findLast(inputs.calls, .plan?.path == item)?.plan.sections ?? [], .heading) }}
      sources: ${{ vars.sources }}
  # The work does not answer for what the task asked for, nor for what was in a file before it was edited or copied.
  own:
    if: any(states.document, len(.findings) > 0)
    tool: document_findings
    with:
      task: ${{ inputs.task }}
      paths: ${{ vars.documents }}
      findings: ${{ map(states.document, .findings) }}
      calls: "${{ inputs.calls | filter(len(.files) > 0) | map(({name: .name, files: .files})) }}"
      code: ${{ inputs.builds }}

  code:
    if: >-
      "code" in vars.gates
      && (len(inputs.files) > len(vars.documents)
          || inputs.finishing && inputs.builds && any(inputs.calls, .changed))
    playbook: ${{ "gates/code" }}
    with:
      files: '${{ filter(inputs.files, # not in vars.documents) }}'
      task: ${{ inputs.task }}
      build: ${{ inputs.finishing && inputs.builds }}
      rewritten: ${{ inputs.calls | filter(.name in ["file_write", "script_create"]) | map(.files) | flatten() }}
      failing: ${{ "build" in inputs.open }}

  # The findings of each gate that needs no model: [] is a pass, and nil is no verdict.
  certain:
    value:
      promised: >-
        ${{ let unmade = map(states.promised?.missing ?? [],
              let maker = # matches "\\.(docx|pptx|xlsx|pdf)$" ? last(split(#, ".")) + "_create" : "file_write";
              # + " was not made: create it with " + maker);
            let unchanged = states.promised?.edits == true
              && len(inputs.files) == 0 && none(inputs.calls, .changed && .ok);
            let findings = concat(unmade, unchanged ? ["no file was changed"] : []);
            len(findings) > 0 || states.promised != nil && "promised" in inputs.open ? findings : nil }}
      figures: >-
        ${{ states.figures == nil ? nil
            : map(states.figures.figures,
                # + " comes from no file and no tool: compute it with data_pivot or math_tool") }}
      document: '${{ len(states.document) > 0 ? (states.own?.findings ?? []) : nil }}'
      # With no file to parse and no project to build there is no verdict, rather than an empty pass.
      # Nor does good syntax close a finding, which may have come from the tests.
      code: >-
        ${{ let findings = states.code?.findings ?? [];
            let checked = len(inputs.files) > len(vars.documents)
              || "code" in inputs.open || states.code?.built == true;
            len(findings) > 0 || inputs.finishing && checked ? findings : nil }}

  # A reviewer costs a model's time, so it sees only work in which the other gates found nothing.
  checklist:
    if: >-
      inputs.finishing && "review" in vars.gates
      && all(values(states.certain), len(# ?? []) == 0) && len(vars.reviewed) > 0
    playbook: ${{ "gates/checklist" }}
  review:
    if: states.checklist != nil
    playbook: ${{ "gates/review" }}
    with:
      criteria: '- ${{ join(len(vars.documents) > 0 ? states.checklist.document : states.checklist.code, "\n- ") }}'
      task: ${{ inputs.task }}
      result: ${{ inputs.answer }}
      files: ${{ vars.reviewed }}
      figures: ${{ flatten(map(states.document, .figures)) }}

  verdicts:
    value: >-
      ${{ toPairs(merge(states.certain, {review: states.review?.findings}))
          | filter(#[1] != nil)
          | map(({gate: #[0], findings: #[1]})) }}
  tell:
    for_each: states.verdicts
    if: inputs.finishing || len(item.findings) > 0 || item.gate in inputs.open
    tool: report
    with:
      gate: ${{ item.gate }}
      verdict: '${{ len(item.findings) > 0 ? "found" : item.gate in inputs.open ? "repaired" : "passed" }}'
      text: ${{ join(item.findings, "\n") }}
outputs:
  findings: ${{ flatten(map(states.verdicts, .findings)) }}
  # Before the end, a gate that did not run keeps its findings open.
  # "build" says that those of code came from a build or test.
  open: >-
    ${{ let found = states.verdicts | filter(len(.findings) > 0) | map(.gate);
        let kept = inputs.finishing ? [] : filter(inputs.open, # not in map(states.verdicts, .gate));
        concat(found, states.code?.failing == true ? ["build"] : [], kept) }}
