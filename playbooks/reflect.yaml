name: reflect
description: Keeps a lesson from work that had setbacks, for similar tasks to come
inputs:
  task: {type: string}
  conversation: {type: string}
  succeeded: {type: bool}
  setbacks: {type: list}
states:
  lesson:
    tool: model_turn
    with:
      conversation: ${{ inputs.conversation }}
      temperature: 0
      max_tokens: 200
      think: false
      say: >-
        The task ${{ inputs.succeeded ? "succeeded after setbacks" : "failed" }}.
        In one sentence, what should be done differently from the start, next time?
    timeout: 30s # the user is waiting for a run that is already decided
    on_error: continue
  keep:
    tool: memory_save
    with:
      kind: lesson
      task: ${{ inputs.task }}
      text: >-
        Went wrong before: ${{ join(take(inputs.setbacks, 3), "; ")[:300] }}
        ${{ states.lesson?.finish == "stop" ? "Lesson: " + states.lesson.text[:300] : "" }}
