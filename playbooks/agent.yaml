name: agent
description: "The agent loop: plan, execute, observe, evaluate"
inputs:
  task: {type: string}
  system: {type: string, default: ""}
  tools: {type: list, default: [], description: Always offered}
  more_tools: {type: list, default: [], description: "Offered too, as far as the profile allows"}
  profile: {type: string, optional: true, description: Chosen by the model's name if left out}
  max_iterations: {type: int, default: 25}
  schema: {type: object, optional: true}
  files: {type: list, optional: true}
  temperature: {type: number, optional: true}
  max_tokens: {type: int, optional: true}
  conversation: {type: string, optional: true}
  repair: {type: object, optional: true, description: "The previous result, and what the state's own verify found in it"}
  builds: {type: bool, default: false, description: Whether the project must build and pass its tests}
  lead: {type: bool, default: false, description: "Whether this agent works for the user, who may steer it, and not for another agent"}
  must_answer: {type: bool, default: false, description: Whether the last iteration has no tools}

# The loop:  prepare → condense → plan → execute → observe → check → evaluate
#                         ↑                                             │
#                         └─────────────────────────────────────────────┘
# A playbook whose name is written as an expression is loaded only when it is used.

vars:
  # The conversation, and what the model is told next.
  conversation: ${{ inputs.repair?.previous.conversation ?? inputs.conversation }}
  tokens: 0
  results: []
  say: >-
    ${{ inputs.repair == nil ? inputs.task :
    "The work is not done. Fix this now:\n- " + join(inputs.repair.findings, "\n- ") }}
  attachments: "${{ inputs.repair == nil ? inputs.files : nil }}"

  # The work so far.
  iterations: ${{ inputs.repair?.previous.iterations ?? 0 }}
  written: ${{ inputs.repair?.previous.files ?? [] }}
  dir: ${{ inputs.repair?.previous?.dir ?? "." }}
  calls: []       # every call's result
  loaded: []      # the tools that tool_search added
  steps: []       # the model's plan
  approved: false # in plan mode, by a person

  # What has gone wrong.
  open: []        # the gates that have findings
  setbacks: []    # every finding so far
  rejections: 0   # final answers that a gate sent back
  recent: []      # the last few rounds of calls, to notice repeats
  repeats: 0
  room: 1         # the share of the window to use; it shrinks when the server says overflow

states:
  prepare:
    playbook: prepare
    with:
      task: ${{ inputs.task }}
      profile: ${{ inputs.profile }}
      lead: ${{ inputs.lead }}
      reads: ${{ inputs.repair == nil && "tool_search" in inputs.tools }}
    next:
      - if: vars.iterations >= inputs.max_iterations # a repair, with none left
        to: unrepaired

  condense:
    if: vars.tokens > 0.8 * vars.room * states.prepare.usable
    model: ${{ states.prepare.model }}
    playbook: ${{ "condense" }}
    with:
      conversation: ${{ vars.conversation }}
      budget: ${{ int(0.8 * vars.room * states.prepare.usable) }}
    on_error: broken

  # One turn of the model, made by its profile.
  plan:
    dir: ${{ vars.dir }}
    model: ${{ states.prepare.model }}
    playbook: profiles/${{ states.prepare.profile }}
    with:
      rejected: ${{ len(vars.results) == 0 && len(vars.open) > 0 }}
      acted: ${{ len(vars.results) > 0 || vars.iterations == 0 && states.prepare.shown != "" || states.prepare.planning && !vars.approved }}
      request:
        system: ${{ trim(inputs.system + states.prepare.context) }}
        tools: >-
          ${{ vars.repeats >= 2 || inputs.must_answer && vars.iterations + 1 >= inputs.max_iterations ? [] :
          uniq(concat(inputs.tools, take(inputs.more_tools, states.prepare.settings.more_tools), states.prepare.tools, vars.loaded)) }}
        constrain: ${{ states.prepare.constrain }}
        schema: ${{ inputs.schema }}
        temperature: ${{ inputs.temperature }}
        max_tokens: ${{ inputs.max_tokens }}
        conversation: ${{ states.condense?.conversation ?? vars.conversation }}
        results: ${{ vars.results }}
        say: '${{ (vars.iterations == 0 ? states.prepare.shown : "") + vars.say }}'
        files: ${{ vars.attachments }}
    on_error: broken

  # The same calls have twice given the same results, so a third time would not help.
  repeated:
    value: >-
      ${{ let calls = map(states.plan.calls, [.name, .arguments]);
      let earlier = filter(vars.recent, .calls == calls);
      ({calls: calls, stuck: len(calls) > 0 && len(earlier) >= 2 && earlier[-1].results == earlier[-2].results}) }}

  # Reads that follow one another are one batch. Any other call is a batch of its own.
  execute:
    for_each: "states.repeated.stuck ? [] : states.plan.batches"
    as: batch
    dir: ${{ vars.dir }}
    model: ${{ states.prepare.model }}
    states:
      calls:
        for_each: batch
        concurrency: ${{ states.prepare.settings.width }}
        tool: tool_call
        with:
          call: ${{ states.plan.calls[item] }}
          offered: ${{ states.plan.offered }}
          written: ${{ vars.written }}
          tokens: ${{ max(200, int(0.15 * vars.room * states.prepare.usable / len(states.plan.calls))) }}

  listen:
    if: inputs.lead
    tool: steering

  observe:
    value: >-
      ${{ let calls = flatten(map(states.execute, .calls)) | filter(# != nil);
      let made = uniq(flatten(map(calls, .files)));
      let steered = states.listen?.messages ?? [];
      ({calls: calls, made: made, steered: steered, finishing: len(states.plan.calls) == 0 && len(steered) == 0}) }}

  # On leaving a worktree, the paths that were relative to it are spelt out.
  track_files:
    if: any(states.observe.calls, .changed || len(.files) > 0 || .left != "")
    set:
      written: >-
        ${{ let removed = flatten(map(states.observe.calls, .removed));
        let written = uniq(concat(filter(vars.written, # not in removed), states.observe.made));
        let left = find(states.observe.calls, .left != "")?.left;
        left == nil ? written : map(written, # matches "^(/|.:/)" ? # : left + "/" + #) }}

  track_steps:
    if: 'len(states.plan.calls) > 0 && (len(vars.steps) > 0 || states.plan.text contains "2")'
    tool: track_plan
    with:
      text: ${{ states.plan.text }}
      steps: ${{ findLast(states.observe.calls, len(.steps) > 0)?.steps ?? vars.steps }}
      calls: ${{ filter(states.plan.calls, let id = .id; any(states.observe.calls, .id == id && .ok)) }}

  # After each change, and again before the agent may finish.
  check:
    if: len(states.observe.made) > 0 || states.observe.finishing && (vars.approved || !states.prepare.planning)
    dir: ${{ vars.dir }}
    model: ${{ states.prepare.model }}
    playbook: gates/work
    with:
      task: ${{ inputs.task }}
      files: "${{ states.observe.finishing || len(vars.open) > 0 ? vars.written : states.observe.made }}"
      finishing: ${{ states.observe.finishing }}
      answer: ${{ states.plan.text }}
      calls: ${{ concat(states.prepare.calls, vars.calls, states.observe.calls) }}
      builds: ${{ inputs.builds }}
      settings: ${{ states.prepare.settings }}
      open: ${{ vars.open }}
    on_error: broken

  # The gates take time, in which the user may have said more.
  listen_again:
    if: inputs.lead && states.observe.finishing
    tool: steering

  # What the model hears next: its calls' results, then findings or advice, then the user.
  tell:
    set:
      results: >-
        ${{ states.repeated.stuck ?
        map(states.plan.calls, ({id: .id, text: "Not run: you have made this same call twice, with the same result. Do something else, or give your final answer."})) :
        map(states.observe.calls, ({id: .id, text: .text})) }}
      attachments: ${{ flatten(map(states.observe.calls, .images)) }}
      say: >-
        ${{ let findings = states.check?.findings ?? [];
        let words = concat(states.observe.steered, states.listen_again?.messages ?? []);
        let advice =
        len(findings) > 0 ? "The work is not done. Fix this now:\n- " + join(findings, "\n- ") :
        len(states.observe.made) > 0 ? (states.prepare.settings.after_change ?? "") :
        len(vars.calls) >= 2 && len(states.observe.calls) == 1 && all(vars.calls[-2:], !.changed && .text == states.observe.calls[0].text) ?
        "Three calls have now given this same result. Try another tool, or give your final answer." : "";
        concat([advice], words) | filter(# != "") | join("\n\n") }}

  remember_work:
    set:
      conversation: ${{ states.plan.conversation }}
      tokens: ${{ states.plan.tokens + sum(states.observe.calls, .tokens) }}
      iterations: ${{ vars.iterations + 1 }}
      calls: ${{ concat(vars.calls, states.observe.calls) }}
      loaded: ${{ concat(vars.loaded, flatten(map(states.observe.calls, .tools))) }}
      dir: ${{ findLast(states.observe.calls, .dir != "")?.dir ?? vars.dir }}
      steps: ${{ states.track_steps?.steps ?? findLast(states.observe.calls, len(.steps) > 0)?.steps ?? vars.steps }}

  remember_findings:
    if: states.check != nil
    set:
      open: ${{ states.check.open }}
      setbacks: ${{ uniq(concat(vars.setbacks, states.check.findings)) }}
      rejections: "${{ vars.rejections + (states.observe.finishing && len(states.check.findings) > 0 ? 1 : 0) }}"

  # A new change, to a file or by a command, makes it worth trying the earlier calls again.
  remember_repeats:
    set:
      repeats: "${{ states.repeated.stuck ? vars.repeats + 1 : 0 }}"
      recent: >-
        ${{ let round = [{calls: states.repeated.calls, results: map(states.observe.calls, .text)}];
        let isNew = any(states.observe.calls, .changed) && none(vars.recent, .calls == states.repeated.calls);
        states.repeated.stuck ? vars.recent :
        !isNew ? concat(vars.recent[-5:], round) :
        len(states.observe.made) > 0 ? round :
        concat(map(vars.recent[-5:], ({calls: .calls, results: #index})), round) }}

  evaluate:
    next:
      - if: states.observe.finishing && len(vars.open) == 0 && len(states.listen_again?.messages ?? []) == 0
        to: approve
      - if: vars.repeats >= 2 && !vars.calls[-1].ok && !vars.calls[-1].refused
        to: stuck
      - if: vars.rejections > states.prepare.settings.repairs
        to: rejected
      - if: vars.iterations < min(inputs.max_iterations, 200)
        to: condense
      - if: len(vars.open) > 0 && (states.check == nil || len(states.check.findings) > 0)
        to: rejected

  # The ways out of the loop.
  out_of_iterations:
    fail: The agent did not finish within its limit of ${{ vars.iterations }} iterations (max_iterations)
    with:
      kind: limit
      result: &so_far
        text: ${{ states.plan?.text ?? "" }}
        conversation: ${{ vars.conversation }}
        files: ${{ vars.written }}
        iterations: ${{ vars.iterations }}

  unrepaired:
    fail: "verification failed, and no iteration is left to repair it (max_iterations): ${{ join(inputs.repair?.findings ?? [], '; ') }}"
    with: {kind: verify, result: *so_far}

  stuck:
    fail: "The model keeps making a call that fails: ${{ vars.calls[-1].name }}: ${{ vars.calls[-1].text[:300] }}"
    with: {kind: model, result: *so_far}

  rejected:
    fail: "verification failed: ${{ join(states.check?.findings ?? vars.setbacks, '; ') }}"
    with: {kind: verify, result: *so_far}

  # A step of the loop failed. Two kinds of failure can be mended, by the states that follow.
  broken:
    if: >-
      let canShrink = error.kind == "overflow" && vars.conversation != nil && vars.room >= 0.1;
      let isBlind = vars.iterations > 0 && len(vars.attachments ?? []) > 0 && error.message matches "(?i)image|multimodal|vision";
      error.state != "plan" || !(canShrink || isBlind)
    fail: ${{ error.message }}
    with:
      kind: ${{ error.kind }}
      result: *so_far

  # A tool read an image, and the model cannot see.
  blind:
    if: error.kind != "overflow"
    set:
      attachments: []
      say: ${{ trim("The image cannot be shown, as this model reads no images.\n\n" + vars.say) }}
    next: condense

  # The window is smaller than was thought: aim well under what was just refused.
  overflowed:
    set:
      room: "${{ 0.7 * (vars.tokens > 0 ? min(vars.room, vars.tokens / states.prepare.usable) : vars.room) }}"
      tokens: ${{ states.prepare.usable }}
    next: condense

  # In plan mode the answer is a plan, and the work starts once a person has approved it.
  approve:
    if: states.prepare.planning && !vars.approved
    playbook: ${{ "approve" }}
    with:
      plan: ${{ states.plan.text }}
  go_ahead:
    if: states.approve != nil
    set:
      approved: ${{ states.approve.approved }}
      say: ${{ states.approve.say }}
      steps: ${{ states.approve.steps }}
    next: condense

  finished:
    value:
      <<: *so_far
      data: ${{ states.plan.data }}

finally:
  reflect:
    if: inputs.lead && run.status != "cancelled" && (len(vars.setbacks) > 0 || error?.kind == "limit" && vars.iterations >= inputs.max_iterations)
    model: ${{ states.prepare.model }}
    playbook: ${{ "reflect" }}
    with:
      task: ${{ inputs.task }}
      conversation: ${{ vars.conversation }}
      succeeded: ${{ run.status == "succeeded" }}
      setbacks: "${{ len(vars.setbacks) > 0 ? vars.setbacks : [error.message] }}"
    on_error: continue

# An agent that ends in a worktree says where, so that a repair goes on there.
outputs: '${{ vars.dir in [".", run.workspace] ? states.finished : merge(states.finished, {dir: vars.dir}) }}'
