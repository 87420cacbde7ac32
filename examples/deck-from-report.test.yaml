# Written by hand. All the answers are made up: they test the playbook, and say nothing of any model.
inputs:
  report: march.docx
steps:
  read:
    tool: document_read
    with: {path: march.docx}
    result:
      text: Sales came to 7,116,000 won. Seoul led.
  slides:
    llm: |
      Sales came to 7,116,000 won. Seoul led.

      Turn this report into slides, in its own language. Copy each figure exactly.
    result:
      data:
        title: March
        slides:
          - {heading: Sales, points: ["9,500,000 won"]}
          - {heading: Lead, points: [Seoul]}
  slides!check1/make:
    tool: pptx_create
  slides!check1/read_back:
    playbook: gates/document
    with: {path: out/deck.pptx, sources: ["Sales came to 7,116,000 won. Seoul led."]}
    result: {findings: [], figures: ["9,500,000"]}
  # The invented figure goes back to the model.
  slides!repair1:
    findings: ["This figure is not in the report: 9,500,000"]
    result:
      data:
        title: March
        slides:
          - {heading: Sales, points: ["7,116,000 won"]}
          - {heading: Lead, points: [Seoul]}
  slides!repair1!check1/make:
    tool: pptx_create
    with:
      path: out/deck.pptx
      mood: modern
      markdown: |
        # March

        ## Sales

        - 7,116,000 won

        ## Lead

        - Seoul
  slides!repair1!check1/read_back:
    result: {findings: [], figures: []}
outputs:
  deck: out/deck.pptx
  slides: 2
