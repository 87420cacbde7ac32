# What each step was asked, and what it gave. ax test plays the playbook against this.
playbook: make-deck.yaml
inputs:
  path: out/deck.pptx
  deck:
    title: March
    slides:
      - {heading: Sales, points: ['7,116,000 won', '9,500,000 won next month']}
      - {heading: Lead, points: [Seoul]}
  source: Sales came to 7,116,000 won. Seoul led.
run:
  id: 20270102-130839-3xlkb
  started: 2027-01-02T13:08:39.299305191Z
steps:
  make:
    tool: pptx_create
    with:
      path: out/deck.pptx
      mood: modern
      markdown: |
        # March

        ## Sales

        - 7,116,000 won
        - 9,500,000 won next month

        ## Lead

        - Seoul
    result: {path: out/deck.pptx, slides: 3}
  read_back:
    playbook: gates/document
    with: {path: out/deck.pptx, sources: ['Sales came to 7,116,000 won. Seoul led.']}
    result: {findings: [], figures: ['slide 2: 9,500,000 in "9,500,000 won next month"']}
outputs:
  findings: ['This figure is not in the report: slide 2: 9,500,000 in "9,500,000 won next month"']
