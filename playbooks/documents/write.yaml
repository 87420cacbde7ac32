name: write
description: Writes a long document - an outline, then each section by itself, then the file
inputs:
  topic: {type: string, description: What the document is to say}
  path: {type: path, description: "A .docx, .pptx, .pdf, .html or .md file"}
  sources: {type: list, default: [], description: Documents or tables to take the facts from}
  pages: {type: int, default: 3}
  passes: {type: int, default: 1, description: "With 2 or more, each section is revised in the light of the whole draft"}
  mood: {enum: [modern, professional, creative, elegant, dark, corporate, magazine, dashboard], default: professional}
vars:
  drafts: []
  pass: 0
states:
  read:
    for_each: inputs.sources
    tool: document_read
    with:
      path: ${{ item }}
  # Every call starts with this, so the server's prompt cache holds across sections.
  system:
    value: |-
      You write business documents, in the language of the request. Take every figure from the sources, and never invent one.
      The request: ${{ inputs.topic }}
      ${{ join(map(states.read, "\nThe source " + .path + ":\n" + .text), "\n") }}

  outline:
    llm: Give the title and the section headings for a document of ${{ inputs.pages }} pages.
    with:
      system: ${{ states.system }}
      schema:
        type: object
        properties:
          title: {type: string, minLength: 1}
          sections: {type: array, items: {type: string, minLength: 1}, minItems: 2, maxItems: 20}
        required: [title, sections]
  planned:
    tool: document_plan
    with:
      path: ${{ inputs.path }}
      title: ${{ states.outline.data.title }}
      sections: ${{ states.outline.data.sections }}
      pages: ${{ inputs.pages }}

  sections:
    for_each: states.planned.plan.sections
    as: section
    states:
      draft:
        llm: |-
          ${{ vars.pass == 0
              ? "The sections are: " + join(map(states.planned.plan.sections, .heading), "; ")
              : "The draft so far:\n\n" + join(vars.drafts, "\n\n")
                + "\n\nRemove what is repeated or not in the sources, and make it read as one document." }}

          Write only the section "${{ section.heading }}", in Markdown, in about ${{ states.planned.words }} words, without its heading.
        with:
          system: ${{ states.system }}
      save:
        tool: file_write
        idempotent: true
        with:
          path: ${{ section.file }}
          content: ${{ states.draft.text }}
  again:
    set:
      pass: ${{ vars.pass + 1 }}
      drafts: '${{ map(states.sections, "## " + states.planned.plan.sections[#index].heading + "\n" + .draft.text) }}'
    next: [{if: vars.pass < inputs.passes, to: sections}]

  assemble:
    tool: document_assemble
    idempotent: true
    with:
      path: ${{ inputs.path }}
      mood: ${{ inputs.mood }}
  gate:
    playbook: gates/document
    with:
      path: ${{ inputs.path }}
      sections: ${{ states.assemble.sections }}
      sources: ${{ [states.system] }}
  # A finding gets one more pass over the sections before it fails the run.
  repair:
    if: len(states.gate.findings) > 0 && vars.pass <= inputs.passes
    set:
      drafts: >-
        ${{ concat(vars.drafts, ["A check found these faults, which must go: " + join(states.gate.findings, "; ")]) }}
    next: sections
  rejected:
    if: len(states.gate.findings) > 0
    fail: "verification failed: ${{ join(states.gate.findings, '; ') }}"
    with: {kind: verify}
outputs:
  path: ${{ states.assemble.path }}
  sections: ${{ states.assemble.sections }}
  unsourced_figures: ${{ states.gate.figures }}
