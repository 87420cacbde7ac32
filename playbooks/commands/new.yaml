name: new
description: Make a playbook from words, and schedule it if they say when
inputs:
  request: {type: string, description: "What to do, and when"}
  output: {type: path, optional: true, description: The file to save it in; else one among your playbooks}
  style: {enum: [form, yaml], optional: true, description: "form has the model only choose from lists, and yaml has it write the whole playbook; else by its size"}
  confirmed: {type: bool, default: false, description: "Save and schedule it unasked, unless it may not be what was asked"}
states:
  read:
    tool: draft_read
    with:
      request: ${{ inputs.request }}
      output: ${{ inputs.output }}
  free: &free
    tool: file_info
    with:
      path: ${{ states.read.path }}
    next: [{if: result.exists, to: taken}]
  tables:
    for_each: states.read.tables
    tool: table_read
    with:
      path: ${{ item }}
      limit: 500
    on_error: continue

  # With no model to be had, the form may still need none.
  model:
    if: inputs.style == nil
    tool: model_info
    on_error: continue
  size:
    if: states.model != nil && states.model.error == nil
    playbook: profiles/models
    with:
      model: ${{ states.model.model }}
      window: ${{ states.model.window }}
      billions: ${{ states.model.billions }}

  _form:
    if: inputs.style == "form" || inputs.style == nil && (states.size?.profile ?? "strict") == "strict"
    playbook: commands/parts/form
    with: &request
      request: ${{ inputs.request }}
      name: ${{ states.read.name }}
      tables: ${{ states.tables }}
  # A small model tries YAML for what the form has no job for, or did not wholly read. The very smallest cannot.
  _write:
    if: >-
      states._form == nil
      || (states._form.general || states._form.unclear || len(states._form.unread) > 0)
         && states.size?.constrain == false
    playbook: commands/parts/write
    with: *request
    on_error: continue
  undrafted:
    if: >-
      states._write?.error != nil
      && (states._form == nil || states._form.unclear || states._write?.error.kind != "verify")
    fail: "Nothing was saved: ${{ states._write?.error.message }}"
    with:
      kind: ${{ states._write?.error.kind }}
  unclear:
    if: states._write == nil && states._form?.unclear == true
    fail: >-
      That schedule needs a stronger model. Say it like "every Monday at 9", "every weekday at 17:30", "on the 1st of every month",
      "every 15 minutes" or "매주 월요일 9시에", with any other day or time in quotes; or leave it out, and give a cron line to /schedule or ax schedule add.
    with: {kind: input}

  review:
    tool: draft_review
    with:
      request: ${{ inputs.request }}
      draft: "${{ states._write != nil && states._write.error == nil ? states._write.yaml : states._form?.yaml }}"
      unread: "${{ states._write != nil && states._write.error == nil ? nil : states._form?.unread }}"
  faulty:
    if: len(states.review.findings) > 0
    fail: "Nothing was saved: ${{ join(states.review.findings, '; ') }}"
    with: {kind: verify}
  shown:
    value: |-
      ${{ states.review.yaml }}
      What it may touch:
      ${{ len(states.review.touches) > 0 ? "- " + join(states.review.touches, "\n- ") : "- nothing" }}
      When it will run:
      ${{ len(states.review.when) > 0 ? "- " + join(states.review.when, "\n- ") : "- only when you play it" }}
      ${{ len(states.review.warnings) > 0 ? "Look twice:\n- " + join(states.review.warnings, "\n- ") + "\n" : "" }}
  confirm:
    if: not inputs.confirmed || len(states.review.warnings) > 0
    tool: draft_confirm
    with:
      question: 'Save it as ${{ states.read.path }}${{ len(states.review.when) > 0 ? ", and schedule it" : "" }}?'
      detail: ${{ states.shown }}
    next: [{if: not result.agreed, to: end}]

  # The question may have waited for days.
  still_free: *free
  save:
    tool: playbook_save
    with:
      path: ${{ states.read.path }}
      yaml: ${{ states.review.yaml }}
  schedule:
    if: len(states.review.when) > 0
    tool: schedule
    with:
      path: ${{ states.read.path }}
  done: {next: end}

  taken:
    fail: ${{ states.read.path }} exists, and is never replaced. Name another file
    with: {kind: input}
outputs: >-
  ${{ states.save == nil ? {message: "Nothing was saved."}
      : merge(
          inputs.confirmed ? {playbook: trim(states.shown)} : {},
          {saved: states.read.path, play: states.read.ref},
          states.schedule != nil ? {schedule: states.schedule?.text} : {}) }}
