name: turn
description: One model turn that gives a usable reply, or fails
inputs:
  request: {type: object, description: The arguments of model_turn}
  retries: {type: int, default: 3, description: More tries when the server is busy or the stream breaks}
  nudges: {type: int, default: 2, description: How often an unusable reply is sent back}
vars:
  request: ${{ inputs.request }}
  nudges: 0
states:
  call:
    tool: model_turn
    with: ${{ vars.request }}
    retry:
      times: ${{ inputs.retries }}
      delay: 500ms
      backoff: 2
      if: error.kind in ["rate_limit", "unavailable"]

  # What is wrong with the reply, if anything: as told to the user, and as told to the model.
  judge:
    value: >-
      ${{ let reply = states.call;
      reply.finish == "calls" ? nil :
      reply.finish == "length" ? ["was cut off", "Your reply was cut off. Answer again, more briefly."] :
      reply.finish == "empty" ? ["was empty", "Your reply was empty. Answer now."] :
      reply.finish != "stop" ? ["ended early (" + reply.finish + ")", "Your reply ended early. Answer again."] :
      reply.problem != "" ? ["does not match the schema: " + reply.problem, reply.problem] : nil }}
    next:
      - if: result == nil
        to: end
      - if: vars.nudges >= inputs.nudges
        to: unusable

  nudge:
    set:
      nudges: ${{ vars.nudges + 1 }}
      request: "${{ merge(vars.request, {conversation: states.call.conversation, say: states.judge[1], results: [], files: []}) }}"
    next: call

  unusable:
    fail: The reply of ${{ states.call.model }} ${{ states.judge[0] }}
outputs: ${{ states.call }}
