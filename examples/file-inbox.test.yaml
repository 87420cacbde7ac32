# What each step was asked, and what it gave. ax test plays the playbook against this.
playbook: file-inbox.yaml
inputs:
  file: inbox/견적서.pdf
run:
  id: 20270102-131912-cygmv
  started: 2027-01-02T13:19:12.086595336Z
steps:
  look:
    tool: file_info
    with: {path: inbox/견적서.pdf}
    result:
      path: inbox/견적서.pdf
      exists: true
      kind: file
      bytes: 2
      modified: 2027-01-02T13:19:12Z
      read_only: false
      format: text
      encoding: UTF-8
      line_end: LF
      lines: 1
  move:
    tool: file_move
    with: {from: inbox/견적서.pdf, to: filed/2027-01/}
    result: {path: filed/2027-01/견적서.pdf}
outputs:
  filed: filed/2027-01/견적서.pdf
