# Written by hand. The model's answers are made up: they test the playbook, and say nothing of any model.
steps:
  classify:
    llm: Classify this support ticket.
    result:
      data: {summary: "", kind: bug, urgent: true}
  classify!repair1:
    findings: ["the check `len(result.data.summary) > 0` failed"]
    result:
      data: {summary: The export button does nothing., kind: bug, urgent: true}
outputs: {summary: The export button does nothing., kind: bug, urgent: true}
