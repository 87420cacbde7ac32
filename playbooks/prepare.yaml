name: prepare
description: What an agent starts with - its model, its profile, and what it should know
inputs:
  task: {type: string}
  profile: {type: string, optional: true}
  lead: {type: bool, default: false}
  reads: {type: bool, default: false, description: Whether the agent is new and may read any file}
states:
  usual:
    tool: model_info
    retry: {times: 2, delay: 500ms, if: 'error.kind in ["rate_limit", "unavailable"]'}
  route:
    if: inputs.lead && !states.usual.named
    playbook: profiles/router
    with:
      task: ${{ inputs.task }}
      model: ${{ states.usual.model }}
  routed:
    if: (states.route?.model ?? states.usual.model) != states.usual.model
    tool: model_info
    with:
      model: ${{ states.route.model }}
  model:
    value: ${{ states.routed ?? states.usual }}
  limits:
    playbook: profiles/models
    with:
      model: ${{ states.model.model }}
      window: ${{ states.model.window }}
      billions: ${{ states.model.billions }}
  settings:
    playbook: profiles/${{ inputs.profile ?? states.limits.profile }}
  permissions:
    tool: permission_mode
  known:
    if: inputs.lead
    tool: agent_context
    with:
      task: ${{ inputs.task }}
  # A small model guesses at a file rather than read it, so it is shown those that the task names.
  named:
    if: inputs.reads && (states.settings.shown ?? 0) > 0
    tool: promised_files
    with:
      task: ${{ inputs.task }}
  shown:
    for_each: states.named?.present ?? []
    tool: tool_call
    with:
      call:
        name: '${{ lower(item) matches "\\.(docx|pptx|xlsx|hwpx|pdf)$" ? "document_read" : "file_read" }}'
        arguments: {path: "${{ item }}"}
      offered: [document_read, file_read]
      tokens: ${{ states.settings.shown }}
outputs:
  shown: >-
    ${{ states.shown
        | map(.ok
            ? "The file " + states.named.present[#index] + " holds:\n```\n" + trimSuffix(.text, "\n") + "\n```\n\n"
            : "")
        | join("") }}
  calls: ${{ states.shown }}
  model: ${{ states.model.model }}
  usable: ${{ states.limits.usable }}
  profile: ${{ inputs.profile ?? states.limits.profile }}
  constrain: ${{ states.limits.constrain }}
  settings: ${{ states.settings }}
  planning: ${{ inputs.lead && states.permissions.mode == "plan" }}
  tools: '${{ concat(len(states.known?.skills ?? []) > 0 ? ["skill_load"] : [], flatten(map(states.shown, .tools))) }}'
  # It goes after the tab's prompt. Nothing in it changes from turn to turn, so the server's prompt cache holds.
  context: >-
    ${{ let skills = states.known?.skills ?? [];
        let memories = states.known?.memories ?? [];
        let planning = inputs.lead && states.permissions.mode == "plan";
        let listed = join(map(skills, "- " + .name + ": " + .description), "\n");
        [
          states.settings.advice ?? "",
          !planning ? ""
            : "Until the user has approved a plan you may only read. First answer with your plan, as numbered steps.",
          states.known?.instructions ?? "",
          len(skills) > 0 ? "Skills; call skill_load when one fits the task:\n" + listed : "",
          len(memories) > 0 ? "Notes from similar tasks:\n- " + join(memories, "\n- ") : ""
        ] | filter(# != "") | map("\n\n" + #) | join("") }}
