name: write
description: Has the model write a playbook in YAML, and sends the checker's faults back until there are none
inputs:
  request: {type: string}
  name: {type: string}
  tables: {type: list, default: []}
states:
  found:
    tool: tool_search
    with:
      query: ${{ inputs.request }}
  guide:
    tool: draft_guide
    with:
      request: ${{ inputs.request }}
      name: ${{ inputs.name }}
      tables: ${{ inputs.tables }}
      tools: ${{ states.found.tools }}
  write:
    llm: |
      Write a playbook for this request: ${{ inputs.request }}

      ${{ states.guide.facts }}
    with:
      temperature: 0
      system: |
        You write playbooks for ax. Answer with one playbook in YAML, and nothing else.

        Its keys: name; description; inputs, each {type: string|int|number|bool|path|date|list, default}; vars;
        triggers, a list of {schedule: "CRON"} or {watch: "GLOB"}; permissions, {allow: ["file_write@out/"]}, for an agent's calls; states; finally; outputs.
        states is an ordered map. Each state goes on to the next in the file, and has one action:
        - tool: NAME, and its arguments under with
        - run: a POSIX shell script; gives stdout
        - llm: a prompt; gives text, or data if with has a JSON schema
        - agent: a task for a model with tools; with: {tab: cowork} or code; gives text and files
        - value: anything; set: {VAR: value}; ask: a question, with {type: bool}; gives answer
        - wait: 90s; fail: a message; parallel or states: a map of states
        A state may also have: if: EXPR; for_each: EXPR, which sets item and index and gives a list; concurrency; retry: N; timeout;
        verify: a list of EXPR, {file: PATH}, {run: SCRIPT} or {review: CRITERIA}; on_error: STATE or continue;
        next: STATE, end, or a list of {if: EXPR, to: STATE}.
        Expressions are expr-lang, written $${{ EXPR }} in values: inputs.x, vars.x, states.NAME.field, result (in verify and next), secrets.NAME,
        run.started.Format("2006-01-02"), len(list), map(list, .field), filter(list, .n > 1), sum(list, .n), join(list, "\n"), a ? b : c.
        A state that may be skipped is read as states.NAME?.field ?? fallback. Write a value that has $${{ }} on a line of its own, and quote it if it has ": ".

        Use tools where they can do the work, llm only for language, and agent only if nothing else can. Take no figure from a model.
        Make the files that the request names inputs with defaults. Verify each document that is made. Add nothing that was not asked for.

        The tools (? marks what is optional):
        ${{ states.guide.tools }}
        Others: ${{ states.guide.others }}

        An example:
        ${{ states.guide.example }}
    verify:
      - playbook: commands/parts/judge
        with:
          request: ${{ inputs.request }}
          draft: ${{ result.text }}
    repairs: 4
outputs:
  yaml: ${{ states.write.text }}
