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
    next:
      # In an agent's turn, an "answer" that is a call written out is none.
      - if: >-
          result.finish == "calls"
          || result.finish == "stop" && result.problem == ""
             && !("tools" in inputs.request && result.data == nil
                  && result.text matches `^\s*(<tool_call>|\{\s*"(tool|name)"\s*:\s*"\w+"\s*,\s*"arguments")`)
        to: end

  # What is wrong with the reply, and what to say to the model about it.
  judge:
    value: >-
      ${{ let reply = states.call;
          reply.finish == "length" ?
            {fault: "was cut off", say: "Your reply was cut off. Answer again, more briefly."}
          : reply.finish == "empty" && len(reply.offered) > 0 ?
            {fault: "was empty", say: "Your reply was empty. Answer, or call one of: " + join(reply.offered, ", ")}
          : reply.finish == "empty" ?
            {fault: "was empty", say: "Your reply was empty. Answer now."}
          : reply.finish != "stop" ?
            {fault: "ended early (" + reply.finish + ")", say: "Your reply ended early. Answer again."}
          : reply.problem == "" ?
            {fault: "was a call that cannot be run", say: "That call cannot be run. Answer in plain words."}
          : {fault: "does not match the schema: " + reply.problem, say: reply.problem} }}
    next:
      - if: vars.nudges >= inputs.nudges
        to: unusable
      # It was told to answer, and still wants to work: words got out of it now would only hide that.
      - if: states.call.finish == "stop" && states.call.problem == "" && len(states.call.offered) == 0
        to: unusable

  # A server can hold a model to a schema only when no tool is offered.
  nudge:
    set:
      nudges: ${{ vars.nudges + 1 }}
      request: >-
        ${{ merge(vars.request, {
              conversation: states.call.conversation,
              say: states.judge.say,
              results: [],
              files: [],
              tools: states.call.finish == "stop" ? [] : states.call.offered
            }) }}
    next: call

  unusable:
    fail: The reply of ${{ states.call.model }} ${{ states.judge.fault }}
    with: {kind: model}
outputs: ${{ states.call }}
