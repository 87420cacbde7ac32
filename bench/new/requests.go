package main

type request struct {
	name, words, cron string
	judge             judge
}

// The samples and the requests were written, and the answers worked out, by a model.
var samples = map[string]string{
	"orders.csv":         "order_id,customer,city,status,units,price\n101,Hanul,Seoul,paid,4,1200\n102,Daon,Busan,open,1,300\n103,Hanul,Seoul,open,2,800\n104,Miri,Daegu,paid,9,2500\n105,Daon,Busan,paid,3,700\n",
	"stock.csv":          "item,on_hand\nbolt,412\nnut,8\nwasher,953\nscrew,15\n",
	"customers.csv":      "customer,manager\nHanul,North\nDaon,South\nMiri,South\n",
	"경비.csv":             "날짜,부서,항목,금액\n2026-03-02,영업,교통비,42000\n2026-03-03,개발,도서,150000\n2026-03-05,영업,식대,88000\n2026-03-09,총무,비품,230000\n",
	"meeting.txt":        "The team agreed to move the launch to 14 May. The supplier is late with the cases. Marketing will redo the poster by Friday.\n",
	"notice.md":          "# Office move\n\nWe move to the fifth floor on 3 June.\n",
	"inbox/a.pdf":        "a",
	"inbox/b.pdf":        "b",
	"inbox/readme.txt":   "c",
	"logs/web.log":       "ok started\nTIMEOUT on /cart\nok stopped\n",
	"logs/batch.log":     "TIMEOUT in the nightly job\n",
	"계약서/임대.txt":         "임대 계약",
	"계약서/용역.txt":         "용역 계약",
	"tuning/sales.csv":   "region,product,quantity,amount\nSeoul,Desk,1,120\nBusan,Chair,3,45\nSeoul,Lamp,2,30\nSeoul,Chair,4,60\n",
	"tuning/급여.csv":      "부서,이름,급여\n영업,가,300\n개발,나,500\n영업,다,400\n",
	"tuning/article.txt": "The bridge will close for repairs in July. Buses will take the river road.\n",
}

// forTuning may be run at will while the drafting is changed.
var forTuning = []request{
	{"revenue", "Every Monday at 9, total the money taken in each area from tuning/sales.csv into out/weekly.xlsx", "0 9 * * MON", rowsAre("out/weekly.xlsx", false, "Seoul 210", "Busan 45")},
	{"open", "From tuning/sales.csv, work out the quantity that each product sold, and put it in sold.csv", "", rowsAre("sold.csv", false, "Desk 1", "Chair 7", "Lamp 2")},
	{"ko-team", "tuning/급여.csv 에서 팀별 평균 급여를 평균.csv로 저장해줘", "", rowsAre("평균.csv", false, "영업 350", "개발 500")},
	{"gist", "Put the gist of tuning/article.txt in one sentence in gist.txt", "", says("gist.txt", "bridge")},
}

// reported must not be tuned to: replace one that has been.
var reported = []request{
	{"pivot", "Every Friday at 5pm, add up price per customer in orders.csv and save it as out/customers.xlsx", "0 17 * * FRI", rowsAre("out/customers.xlsx", false, "Hanul 2000", "Daon 1000", "Miri 2500")},
	{"paraphrase", "What does each town spend on average? Use orders.csv and write towns.csv", "", rowsAre("towns.csv", false, "Seoul 1000", "Busan 500", "Daegu 2500")},
	{"low-stock", "On weekdays at 8:30 put the items in stock.csv with fewer than 20 on hand into reorder.csv", "30 8 * * MON-FRI", rowsAre("reorder.csv", false, "nut 8", "screw 15")},
	{"unpaid", "Pull the orders that are still open out of orders.csv into unpaid.xlsx", "", rowsAre("unpaid.xlsx", false, "102", "103")},
	{"dearest", "List the 2 most expensive orders of orders.csv in dearest.csv", "", rowsAre("dearest.csv", true, "104", "101")},
	{"lookup", "Add each customer's manager from customers.csv to the rows of orders.csv, and save as managed.csv", "", rowsAre("managed.csv", false, "101 North", "102 South", "103 North", "104 South", "105 South")},
	{"tidy", "Every hour, move the PDFs from inbox to archive/", "0 * * * *", leaves("archive/a.pdf", "archive/b.pdf", "!inbox/a.pdf", "inbox/readme.txt")},
	{"timeouts", "Each morning at 7 collect the lines that say TIMEOUT in the logs folder into timeouts.txt", "0 7 * * *", says("timeouts.txt", "/cart", "nightly", "!started")},
	{"word", "I need notice.md as a Word file, notice.docx", "", says("notice.docx", "Office move", "fifth floor")},
	{"minutes", "Summarize meeting.txt in two sentences and save that to summary.md", "", says("summary.md", "launch", "14 May|May 14")},
	{"branch", "If any item in stock.csv has fewer than 10 on hand, write its name to alert.txt", "", says("alert.txt", "nut", "!bolt|screw")},
	{"ko-pivot", "매주 월요일 9시에 경비.csv의 부서별 금액 합계를 주간경비.xlsx로 만들어줘", "0 9 * * MON", rowsAre("주간경비.xlsx", false, "영업 130000", "개발 150000", "총무 230000")},
	{"ko-filter", "경비.csv에서 10만원 넘게 쓴 내역만 고액.csv에 정리해 주세요", "", rowsAre("고액.csv", false, "도서", "비품")},
	{"ko-paraphrase", "경비.csv를 보고 팀마다 몇 번 지출했는지 횟수.csv로 뽑아줘", "", rowsAre("횟수.csv", false, "영업 2", "개발 1", "총무 1")},
	{"ko-zip", "매달 25일 저녁 7시에 계약서 폴더를 계약서백업.zip으로 묶어줘", "0 19 25 * *", packs("계약서백업.zip", "임대", "용역")},
	{"ko-copy", "평일 오후 6시 반에 경비.csv를 보관 폴더에 복사해 둬", "30 18 * * MON-FRI", leaves("보관/경비.csv", "경비.csv")},
}
