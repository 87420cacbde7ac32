# Each case is a chat with a scripted model. It is saved, the files change, and the playbook is played.
#   chat:  a list of requests, each followed by the model's calls and, if it matters, its answer
#   has, lacks: parts of the playbook. needs: llm or agent, if a step must still use a model
#   then:  parts of files, or of the outputs, after the play on the new data
- name: rows as objects, after a look around and a failed try
  chat:
    - Sum amount by region in sales.csv into out/totals.xlsx
    - glob: {pattern: "*"}
    - document_read: {path: sales.csv}
    - data_pivot: {path: sales.csv, rows: [area], values: {amount: sum}}
    - &pivot
      data_pivot: {path: sales.csv, rows: [region], values: {amount: sum}}
    - xlsx_create: {path: out/totals.xlsx, title: Sales by region, rows: &typed [{region: Busan, amount: 400000}, {region: Daegu, amount: 190000}, {region: Seoul, amount: 1736000}]}
    - document_read: {path: out/totals.xlsx}
  has: ["rows: ${{ states.by_region.rows }}", "source: {type: path, default: sales.csv}", "- file: ${{ inputs.output }}", "name: totals"]
  lacks: [glob, _read, area, Seoul]
  then: {out/totals.xlsx: ["Jeju | 9000000", "Anyang | 700000"]}
- name: lists under a header, renamed, reordered, sorted, with commas and a total
  chat:
    - Sum amount by region in sales.csv into totals.xlsx, largest first
    - data_pivot: {path: sales.csv, rows: [region], values: {quantity: sum, amount: sum}}
    - xlsx_create: {path: totals.xlsx, rows: [["No", Revenue, Area], [1, "1,736,000", Seoul], [2, "400,000", Busan], [3, "190,000", Daegu], ["", "2,326,000", Total]]}
  then: {totals.xlsx: ["| No | Revenue | Area |", "1 | 9000000 | Jeju", "4 | 1000 | Busan", "9751000 | Total"]}
- name: rows that were in the order asked for by chance
  files: {sales.csv: "region,amount\nA1,300\nB1,200\nC1,100\n"}
  chat:
    - Sum amount by region in sales.csv into totals.csv, sorted by amount descending
    - *pivot
    - csv_create: {path: totals.csv, columns: [region, amount], rows: [[A1, 300], [B1, 200], [C1, 100]]}
  then: {totals.csv: ["Jeju,9000000\nAnyang,700000"]}
- name: the top two
  chat:
    - Put the top 2 regions of sales.csv by amount in top.csv
    - *pivot
    - file_write: {path: top.csv, content: "region,amount\nSeoul,1736000\nBusan,400000\n"}
  lacks: [Seoul]
  has: ['take(sortBy(states.by_region.rows, .amount, "desc"), 2)']
  then: {top.csv: ["Jeju,9000000\nAnyang,700000"]}
- name: a filter that every row happened to pass
  chat:
    - List the regions of sales.csv above 100000 in big.xlsx
    - *pivot
    - xlsx_create: {path: big.xlsx, rows: *typed}
  needs: llm
  reply: '{"rows": [{"region": "Jeju", "amount": 9000000}]}'
  then: {big.xlsx: [Jeju]}
- name: a Markdown table, a figure in a sentence and the day's date
  chat:
    - Write report.docx with the amount by region of sales.csv
    - *pivot
    - docx_create: {path: report.docx, markdown: "# Regional sales report\nTODAY\n\nThe total amount is 2,326,000 won.\n\n| Region | Amount |\n|---|--:|\n| Busan | 400,000 |\n| Daegu | 190,000 |\n| Seoul | 1,736,000 |\n| **Total** | **2,326,000** |\n"}
  has: ['run.started.Format("2006-01-02")']
  lacks: [TODAY, "326"]
  then: {report.docx: ["is 9,751,000 won", "Jeju | 9,000,000", 'Ulsan\|East | 50,000', "Total | 9,751,000", TODAY]}
- name: a chart, and a second sheet
  chat:
    - Make sales.pptx and book.xlsx with the amount by region of sales.csv
    - *pivot
    - pptx_create: {path: sales.pptx, markdown: "# Sales\n\n## By region\n\n```chart\ntype: bar\ntitle: Amount by region\nRegion, Amount\nBusan, 400000\nDaegu, 190000\nSeoul, 1736000\n```\n"}
    - xlsx_create: {path: book.xlsx, sheets: [{sheet: Regions, rows: *typed}]}
  lacks: [Seoul]
  changed: {sales.csv: "region,amount\n\"Jeju, north\",5\nAnyang,7\n"}
  then: {sales.pptx: ["Jeju, north"], book.xlsx: [Jeju]}
- name: a title taken from the file's name
  files: {march.csv: "region,amount\nSeoul,1500\n"}
  changed: {march.csv: "region,amount\nJeju,1500\n"}
  chat:
    - Sum amount by region in march.csv into t.xlsx
    - data_pivot: {path: march.csv, rows: [region], values: {amount: sum}}
    - xlsx_create: {path: t.xlsx, title: March sales, rows: [{region: Seoul, amount: 1500}]}
  needs: llm
  reply: '{"title": "April"}'
  has: ["rows: ${{ states.by_region.rows }}"]
  lacks: [March]
- name: no rows this time
  files: {sales.csv: "region,amount\n"}
  chat:
    - Sum amount by region in sales.csv into t.txt
    - *pivot
    - file_write: {path: t.txt, content: "amount by region"}
  needs: llm
- name: a CSV file that was read as text and typed out again
  chat:
    - Convert sales.csv to all.xlsx
    - file_read: {path: sales.csv}
    - xlsx_create: {path: all.xlsx, rows: [[region, quantity, amount], [Busan, 5, 400000], [Seoul, 2, 1280000], [Daegu, 9, 190000], [Seoul, 1, 456000]]}
  then: {all.xlsx: ["Anyang | 3 | 700000"]}
- name: a command's output in a file
  tab: code
  chat:
    - Write the last row of sales.csv to last.txt
    - process: {command: tail -n 1 sales.csv}
    - file_write: {path: last.txt, content: "Last row: Seoul,1,456000\n"}
  then: {last.txt: ["Last row: Anyang,3,700000"]}
- name: a token in a command
  tab: code
  chat:
    - Make the folder made, with token=abcdef1234567890 set
    - process: {command: token=abcdef1234567890 mkdir -p made}
  has: ["secrets.TOKEN", "ax secret set TOKEN"]
  lacks: [abcdef]
  unplayed: true
- name: Korean, with a list
  files: {매출.csv: "지역,금액\n서울,1500\n부산,2500\n"}
  changed: {매출.csv: "지역,금액\n제주,7000\n대구,1200\n광주,300\n"}
  chat:
    - 매출.csv를 지역별로 합산해서 보고서.md로 저장해줘
    - data_pivot: {path: 매출.csv, rows: [지역], values: {금액: sum}}
    - file_write: {path: 보고서.md, content: "# 지역별 매출\n\n- 부산: 2,500원\n- 서울: 1,500원\n\n총 금액은 4,000원입니다.\n"}
  has: ["name: 보고서", "by_지역:"]
  then: {보고서.md: ["- 제주: 7,000원", "- 광주: 300원", "총 금액은 8,500원입니다."]}
- name: prose about the data
  chat:
    - Summarise sales.csv by region in summary.md
    - file_read: {path: sales.csv}
    - *pivot
    - file_write: {path: summary.md, content: "# Summary\n\nSeoul sold the most, with 1,736,000.\n"}
  needs: llm
  reply: Jeju leads.
  has: ["${{ states.by_region.rows }}"]
  lacks: [Seoul, _read]
  then: {summary.md: [Jeju leads.]}
- name: prose with no figure and no word of the data
  chat:
    - Say how the month went in note.md, from sales.csv
    - *pivot
    - file_write: {path: note.md, content: "Things look fine.\n"}
  needs: llm
  lacks: [Things]
- name: a verdict in a heading
  chat:
    - Write note.md with the total amount of sales.csv
    - *pivot
    - file_write: {path: note.md, content: "# Sales are strong\n\nTotal: 2,326,000\n"}
  needs: llm
  lacks: [strong]
- name: sums done in its head
  chat:
    - Sum amount by region in sales.csv into totals.xlsx
    - file_read: {path: sales.csv}
    - xlsx_create: {path: totals.xlsx, rows: *typed}
  needs: llm
  reply: '{"rows": [{"region": "Jeju", "amount": 9000000}]}'
  has: ["${{ states.read_sales.rows }}"]
  lacks: [Busan]
- name: a small number may be anything
  chat:
    - Write the total quantity of sales.csv to n.txt
    - data_pivot: {path: sales.csv, rows: [region], values: {quantity: sum}}
    - file_write: {path: n.txt, content: "Total quantity: 3"}
  needs: llm
- name: a question
  chat:
    - What is the total amount in sales.csv?
    - data_pivot: {path: sales.csv, values: {amount: sum}}
    - answer: The total amount is 2,326,000.
  then: {outputs: ["The total amount is 9,751,000."]}
- name: the row that the request names
  chat:
    - What is the amount of Busan in sales.csv?
    - *pivot
    - answer: The amount of Busan is 400,000.
  then: {outputs: ["is 1,000."]}
- name: a later message replaces the first write
  chat:
    - Sum amount by region in sales.csv into totals.xlsx
    - *pivot
    - xlsx_create: {path: totals.xlsx, rows: *typed, title: First}
    - Call it "Branch totals" and add a total row
    - xlsx_create: {path: totals.xlsx, rows: *typed, title: Branch totals, totals: true}
    - Thanks
  has: ["title: {type: string, default: Branch totals}"]
  lacks: [First]
  then: {totals.xlsx: [Jeju, "9751000"]}
- name: columns that come from the data
  chat:
    - Pivot sales.csv with a column for each region into wide.xlsx
    - data_pivot: {path: sales.csv, columns: [region], values: {amount: sum}}
    - xlsx_create: {path: wide.xlsx, columns: [Busan, Daegu, Seoul], rows: [[400000, 190000, 1736000]]}
  lacks: [Seoul]
  then: {wide.xlsx: [Jeju, "9000000"]}
- name: only the last message, which copies from the one before
  only_last: true
  chat:
    - Show the amount by region of sales.csv, and note it in seen.txt
    - *pivot
    - file_write: {path: seen.txt, content: Seen}
    - Put that in totals.xlsx
    - xlsx_create: {path: totals.xlsx, rows: *typed}
  has: [earlier messages wrote are not written again]
  lacks: [Seoul, seen.txt]
  then: {totals.xlsx: [Jeju]}
- name: only the last message, and the one before is gone
  only_last: true
  forget: true
  chat:
    - Show the amount by region of sales.csv
    - *pivot
    - Put that in totals.xlsx
    - xlsx_create: {path: totals.xlsx, rows: *typed}
  needs: agent
  lacks: [Seoul]
- name: a query with the request's file and value
  chat:
    - Export the rows of Busan in sales.csv to busan.csv
    - sql_tool: {query: "SELECT region, amount FROM 'sales.csv' WHERE region = 'Busan'", output: busan.csv}
  inputs: {region: Jeju}
  then: {busan.csv: ["Jeju,9000000"]}
- name: a query with a value that the model picked
  chat:
    - Export the rows of the best region in sales.csv to best.csv
    - *pivot
    - sql_tool: {query: "SELECT * FROM 'sales.csv' WHERE region = 'Seoul'", output: best.csv}
  needs: agent
  has: [sql_tool@best.csv]
  lacks: [Seoul, bypass]
- name: the one file that glob found
  files: {in/march.csv: "region,amount\nSeoul,1500\n"}
  changed: {in/march.csv: "", in/april.csv: "region,amount\nJeju,7000\nDaegu,10\n"}
  chat:
    - Sum the table in the folder by region into t.csv
    - glob: {pattern: "in/*.csv"}
    - data_pivot: {path: in/march.csv, rows: [region], values: {amount: sum}}
    - csv_create: {path: t.csv, rows: [{region: Seoul, amount: 1500}]}
  has: ["len(result.paths) == 1"]
  then: {t.csv: ["Jeju,7000"]}
- name: every file that glob found
  files: {in/one.txt: x, in/two.txt: y}
  changed: {in/three.txt: third, kept/one.txt: "", kept/two.txt: ""}
  chat:
    - Copy the notes to kept
    - glob: {pattern: "in/*.txt"}
    - file_copy: {from: in/one.txt, to: kept/one.txt}
    - file_copy: {from: in/two.txt, to: kept/two.txt}
  has: ["for_each: states.found.paths"]
  then: {kept/three.txt: [third]}
- name: the latest of several files
  files: {in/2020-01.csv: "a,b\nx,1\n", in/2020-02.csv: "a,b\nx,2\n"}
  chat:
    - Convert the latest table to t.xlsx
    - glob: {pattern: "in/*.csv"}
    - data_convert: {path: in/2020-02.csv, output: t.xlsx}
  needs: agent
  lacks: [2020-02]
- name: a file for each row
  chat:
    - Write a file for each region of sales.csv with its amount
    - *pivot
    - file_write: {path: out/Busan.txt, content: "Busan amount: 400,000"}
    - file_write: {path: out/Daegu.txt, content: "Daegu amount: 190,000"}
    - file_write: {path: out/Seoul.txt, content: "Seoul amount: 1,736,000"}
  changed: {sales.csv: "region,amount\nJeju,9000000\n"}
  then: {out/Jeju.txt: ["Jeju amount: 9,000,000"]}
- name: commands, with a value as data
  tab: code
  changed: {"a b; c.csv": "one\ntwo\n"}
  chat:
    - Count the lines of sales.csv into lines.txt
    - process: {command: ls}
    - process: {command: "cat missing.csv"}
    - process: {command: "wc -l < 'sales.csv' > lines.txt"}
  has: ["run: wc -l < '${{ inputs.source }}' > ${{ inputs.output }}"]
  lacks: [missing, "run: ls"]
  inputs: {source: "a b; c.csv"}
  then: {lines.txt: ["2"]}
- name: a value where the language allows none
  tab: code
  chat:
    - Copy sales.csv to copy.csv
    - process: {command: "eval 'cp sales.csv copy.csv'"}
  lacks: [inputs]
  then: {copy.csv: [Jeju]}
- name: an edit to code
  tab: code
  files: {config.json: '{"port": 80}'}
  chat:
    - Raise the port in config.json by one
    - file_read: {path: config.json}
    - file_edit: {path: config.json, old: "80", new: "81"}
  needs: agent
  has: ["allow: [file_edit@config.json]", "agent: Raise the port in ${{ inputs.source }} by one"]
  lacks: ["81", bypass]
- name: a condition that the data decided
  chat:
    - If sales.csv has any rows, copy it to kept.csv
    - table_read: {path: sales.csv}
    - file_copy: {from: sales.csv, to: kept.csv}
  needs: agent
- name: a date that the model worked out
  chat:
    - Copy sales.csv to a file named after last year
    - file_copy: {from: sales.csv, to: LASTYEAR.csv}
  needs: agent
- name: text that looks like a template, with nothing read
  chat:
    - Write a workflow sample to sample.txt
    - file_write: {path: sample.txt, content: "use ${{ github.sha }} # here\n  and: $HOME\n"}
  then: {sample.txt: ["use ${{ github.sha }} # here\n  and: $HOME"]}
- name: no tools
  tab: chat
  chat: [Give me a motto for the week]
  needs: llm
- name: an agent in a playbook
  playbook: |
    inputs:
      report: {type: path, default: r.xlsx}
    triggers: [{schedule: "0 9 * * MON"}]
    states:
      # This comment stays.
      totals:
        tool: data_pivot
        with: {path: sales.csv, rows: [region], values: {amount: sum}}
      report:
        agent: Write ${{ states.totals.rows }} to ${{ inputs.report }}
        with: {tab: cowork}
        verify:
          - len(result.files) == 1
    outputs:
      files: ${{ states.report.files }}
  chat:
    - ""
    - xlsx_create: {path: r.xlsx, rows: *typed}
  has: ["# This comment stays.", "rows: ${{ states.totals.rows }}", "len(result.files) == 1"]
  lacks: ["schedule:"]
  inputs: {report: other.xlsx}
  then: {other.xlsx: [Jeju], outputs: [other.xlsx]}
- name: an agent in a playbook that acted on what it was given
  playbook: |
    states:
      first: {run: head -n 2 sales.csv}
      act:
        agent: Deal with ${{ states.first.stdout }}
  chat:
    - ""
    - file_copy: {from: sales.csv, to: kept.csv}
  needs: agent
- name: a filter in unusual words, which every row happened to pass
  chat:
    - Put the six-figure regions of sales.csv in big.xlsx
    - *pivot
    - xlsx_create: {path: big.xlsx, title: Six-figure regions, rows: *typed}
  needs: llm
  has: ['"six" in the request']
  reply: '{"rows": [{"region": "Jeju", "amount": 9000000}]}'
- name: the same in Korean
  chat:
    - sales.csv에서 주요 지역의 합계를 big.xlsx로 만들어줘
    - *pivot
    - xlsx_create: {path: big.xlsx, rows: *typed}
  needs: llm
  reply: '{"rows": [{"region": "Jeju", "amount": 9000000}]}'
- name: rows that the request names, which happened to be all
  chat:
    - Sum amount for Busan, Daegu and Seoul in sales.csv into t.xlsx
    - *pivot
    - xlsx_create: {path: t.xlsx, rows: *typed}
  changed: {sales.csv: "region,amount\nJeju,5\nBusan,1000\nDaegu,2\nSeoul,3\n"}
  has: ['.region == "Daegu"']
  then: {t.xlsx: ["2 | Busan | 1000", "3 | Daegu | 2", "4 | Seoul | 3"]}
- name: a limit in words, on fewer rows
  chat:
    - Put the five best regions of sales.csv in t.xlsx
    - data_pivot: {path: sales.csv, rows: [region], values: {amount: sum}, sort: [-amount]}
    - xlsx_create: {path: t.xlsx, rows: [{region: Seoul, amount: 1736000}, {region: Busan, amount: 400000}, {region: Daegu, amount: 190000}]}
  needs: llm
  reply: '{"rows": [{"region": "Busan", "amount": 1000}]}'
- name: a filter that a look showed to be needless
  files: {sales.csv: "region,amount,paid\nBusan,400000,yes\nSeoul,190000,yes\n"}
  chat:
    - Export the paid rows of sales.csv to paid.xlsx
    - table_read: {path: sales.csv}
    - data_convert: {path: sales.csv, output: paid.xlsx}
  needs: agent
- name: an order by name that was one by size too
  files: {sales.csv: "region,amount\nA1,100\nB1,200\nC1,300\n"}
  chat:
    - Sum amount by region in sales.csv into t.csv, sorted alphabetically
    - *pivot
    - csv_create: {path: t.csv, columns: [region, amount], rows: [[A1, 100], [B1, 200], [C1, 300]]}
  changed: {sales.csv: "region,amount\nJeju,1\nAnyang,7\n,3\n"}
  then: {t.csv: ["Anyang,7\nJeju,1"]}
- name: a limit and an encoding that were the model's own
  chat:
    - Use SQL to sum amount by region in sales.csv into t.xlsx
    - sql_tool: {query: "SELECT region, sum(amount) AS amount FROM 'sales.csv' GROUP BY region LIMIT 100;", limit: 3}
    - xlsx_create: {path: t.xlsx, rows: *typed}
    - data_pivot: {path: sales.csv, encoding: cp949, rows: [region], values: {amount: sum}}
    - csv_create: {path: t.csv, rows: *typed}
  lacks: [LIMIT, limit, cp949]
  changed: {sales.csv: "region,amount\n가,1\n나,2\n다,3\n라,4\n"}
  then: {t.xlsx: ["라 | 4"], t.csv: ["라,4"]}
- name: empty cells and a line break, which only the new data has
  chat:
    - Write the average amount by region of sales.csv to t.md, highest first
    - data_pivot: {path: sales.csv, rows: [region], values: {amount: mean}}
    - file_write: {path: t.md, content: "| region | amount |\n|---|---|\n| Seoul | 868,000 won |\n| Busan | 400,000 won |\n| Daegu | 190,000 won |\n"}
  changed: {sales.csv: "region,amount\nJeju,\n\"Ulsan\nEast\",5000\n"}
  then: {t.md: ["| Ulsan East | 5,000 won |\n| Jeju |  |"]}
- name: a month in a file's name that has spaces
  files: {3월 매출.csv: "지역,금액\n서울,1500\n부산,2500\n"}
  changed: {3월 매출.csv: "지역,금액\nJeju,1500\n"}
  chat:
    - 3월 매출.csv를 지역별로 합산해서 엑셀로 저장해 주세요
    - data_pivot: {path: 3월 매출.csv, rows: [지역], values: {금액: sum}}
    - xlsx_create: {path: 합계.xlsx, title: 3월 매출, rows: [{지역: 부산, 금액: 2500}, {지역: 서울, 금액: 1500}]}
  needs: llm
  reply: '{"title": "4월 매출"}'
  has: ["rows: ${{ states.by_지역.rows }}"]
- name: a table stays exact beside prose
  chat:
    - Write report.docx with a table of amount by region from sales.csv, and a short comment
    - file_read: {path: sales.csv}
    - *pivot
    - docx_create: {path: report.docx, markdown: "# Sales report\n\nSeoul sold the most.\n\n| Region | Amount |\n|---|--:|\n| Busan | 400,000 |\n| Daegu | 190,000 |\n| Seoul | 1,736,000 |\n\n## Outlook\n\n- Daegu lags\n- Busan is steady\n"}
  needs: llm
  reply: '{"part_1": "Jeju sold the most.", "part_2": "- Busan lags"}'
  lacks: [Seoul, Daegu]
  then: {report.docx: [Jeju sold the most., "Jeju | 9,000,000", "Busan | 1,000", Outlook, Busan lags]}
- name: a password in an address
  tab: code
  chat:
    - Make the folder made
    - process: {command: "DB=postgres://kim:hunter2x@db/main mkdir -p made"}
  has: [secrets.PASSWORD]
  lacks: [hunter2x]
  unplayed: true
- name: text that was piped in
  chat:
    - "Put these in t.csv\n\n```\nSeoul 1500\nBusan 2500\n```"
    - csv_create: {path: t.csv, rows: [{region: Seoul, amount: 1500}, {region: Busan, amount: 2500}]}
  needs: llm
  has: ["text: {type: string}"]
  lacks: [Seoul]
  inputs: {text: Jeju 7000}
  reply: '{"rows": [{"region": "Jeju", "amount": 7000}]}'
  then: {t.csv: ["Jeju,7000"]}
- name: a filter that reads like a grouping
  files: {sales.csv: "region,amount,seller\nBusan,400000,Kim\nSeoul,190000,Kim\n"}
  chat:
    - Export the sales by Kim in sales.csv to t.xlsx
    - table_read: {path: sales.csv}
    - data_convert: {path: sales.csv, output: t.xlsx}
  needs: agent
