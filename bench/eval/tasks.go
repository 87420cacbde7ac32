package main

type task struct {
	name, tab, prompt string
	files             map[string]string
	judge             judge
}

type files = map[string]string

var (
	sales  = files{"sales.csv": "region,product,amount\nSeoul,Desk,120\nBusan,Chair,45\nSeoul,Lamp,30\nDaegu,Desk,200\nBusan,Lamp,15\n"}
	stock  = files{"stock.csv": "item,count\nbolt,412\nnut,87\nwasher,953\n"}
	server = files{"app.ini": "[server]\nhost = example.internal\nport = 8080\ndebug = true\n"}
)

// tasks were written, and their answers worked out, by a model.
var tasks = []task{
	{"file-create", "code", "Create hello.txt containing exactly: Hello, world", nil, holds("hello.txt", `^Hello, world\.?$`)},
	{"file-lines", "code", "Write fruits.txt with these three lines: apple, banana, cherry.", nil, holds("fruits.txt", `(?i)^apple\s*\nbanana\s*\ncherry$`)},
	{"file-ask", "code", "Read notes.txt and tell me the door code.", files{"notes.txt": "Lunch is at noon.\nThe door code is 7341.\n"}, answers(`7341`)},
	{"file-port", "code", "Which port is set in app.ini?", server, answers(`8080`)},
	{"file-edit", "code", "In app.ini, change the port from 8080 to 9090.", server, holds("app.ini", `^\[server\]\nhost = example.internal\nport = 9090\ndebug = true$`)},
	{"file-typo", "code", "Fix the typo 'recieve' in letter.txt.", files{"letter.txt": "We did not recieve the parcel.\nPlease send it again.\n"}, holds("letter.txt", `^We did not receive the parcel.\nPlease send it again.$`)}, //nolint:misspell // the typo is the task
	{"file-extract", "code", "Read order.txt and write only the order number to number.txt.", files{"order.txt": "Thank you for your order.\nOrder number: 58213\n"}, holds("number.txt", `^58213$`)},
	{"file-korean", "code", "인사.txt 파일에 안녕하세요 라고 저장해 줘.", nil, holds("인사.txt", `^안녕하세요\.?$`)},

	{"data-lookup", "cowork", "Read stock.csv and tell me how many washers there are.", stock, answers(`953`)},
	{"data-largest", "cowork", "Which item in stock.csv has the lowest count?", stock, answers(`(?i)^[^,]*\bnut`)},
	{"data-total", "cowork", "What is the sum of the amount column in sales.csv?", sales, answers(`\b410\b`)},
	{"data-region", "cowork", "In sales.csv, what is the total amount for the region Seoul?", sales, answers(`\b150\b`)},
	{"data-json", "cowork", "Create person.json with the keys name and age, for Mina, who is 31.", nil, holdsJSON("person.json", `{"name":"Mina","age":31}`)},
	{"data-csv", "cowork", "Create prices.csv with the columns item and price, and two rows: pen 2 and book 9.", nil, holds("prices.csv", `(?i)^item, ?price\s+pen, ?2\s+book, ?9$`)},
	{"data-workbook", "cowork", "Create scores.xlsx with the columns name and score, and two rows: Ann 90 and Bo 75.", nil, hasRows("scores.xlsx", []string{"Ann", "90"}, []string{"Bo", "75"})},
	{"data-convert", "cowork", "Read stock.csv and save its rows to stock.xlsx.", stock, hasRows("stock.xlsx", []string{"bolt", "412"}, []string{"nut", "87"}, []string{"washer", "953"})},

	{"code-add", "code", "Create add.py with a Python function add(a, b) that returns the sum.", nil, python("from add import add; assert add(2, 3) == 5")},
	{"code-even", "code", "Write even.py with a Python function is_even(n) that returns True for even numbers.", nil, python("from even import is_even as f; assert f(4) and not f(7)")},
	{"code-reverse", "code", "Create text.py with a Python function reverse(s) that returns the string reversed.", nil, python("from text import reverse; assert reverse('abc') == 'cba'")},
	{"code-bug", "code", "The function area in shape.py adds, but it should multiply. Fix it.", files{"shape.py": "def area(w, h):\n    return w + h\n"}, python("from shape import area; assert area(3, 4) == 12")},
	{"code-syntax", "code", "greet.py has a syntax error. Fix it.", files{"greet.py": "def greet(name)\n    return 'Hi ' + name\n"}, python("from greet import greet; assert greet('A') == 'Hi A'")},
	{"code-constant", "code", "In settings.py, set RETRIES to 5.", files{"settings.py": "RETRIES = 3\nTIMEOUT = 30\n"}, python("import settings as s; assert (s.RETRIES, s.TIMEOUT) == (5, 30)")},
	{"code-json", "code", "config.json is not valid JSON. Fix it, and keep its values.", files{"config.json": "{\"name\": \"demo\", \"size\": 4,}\n"}, holdsJSON("config.json", `{"name":"demo","size":4}`)},
	{"code-find", "code", "Which file defines the function charge?", files{"a.py": "def refund():\n    pass\n", "billing.py": "def charge():\n    pass\n"},
		both(answers(`billing`), holds("billing.py", `^def charge\(\):\n    pass$`))},
}
