# What each step was asked, and what it gave. ax test plays the playbook against this.
playbook: backup.yaml
inputs:
  pattern: examples/*.txt
run:
  id: 20270102-130839-lvfbi
  started: 2027-01-02T13:08:39.232323415Z
steps:
  found:
    tool: glob
    with: {pattern: examples/*.txt}
    result: {paths: [examples/meeting.txt, examples/ticket.txt]}
  confirm:
    ask: Copy 2 files to out/backup/2027-01-02?
    with: {type: bool, default: true}
    answer: true
  copy[0]:
    run: |
      mkdir -p "$(dirname out/backup/2027-01-02/examples/meeting.txt)"
      cp examples/meeting.txt out/backup/2027-01-02/examples/meeting.txt
    result: {stdout: "", stderr: "", exit_code: 0}
  copy[0]!check1:
    run: cmp examples/meeting.txt out/backup/2027-01-02/examples/meeting.txt
    result: {stdout: "", stderr: "", exit_code: 0}
  copy[1]:
    run: |
      mkdir -p "$(dirname out/backup/2027-01-02/examples/ticket.txt)"
      cp examples/ticket.txt out/backup/2027-01-02/examples/ticket.txt
    result: {stdout: "", stderr: "", exit_code: 0}
  copy[1]!check1:
    run: cmp examples/ticket.txt out/backup/2027-01-02/examples/ticket.txt
    result: {stdout: "", stderr: "", exit_code: 0}
outputs:
  copied: 2
  folder: out/backup/2027-01-02
