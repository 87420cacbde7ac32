package main

import "time"

// row is one comparison.
type row struct {
	name   string
	ours   workload
	peer   *peer    // nil if there is no other side, or it is ax on a smaller job
	theirs workload // nil if there is no other side
	lines  []line

	needs []*peer               // without which not even ax's side can run
	apart func(*lab, row) error // measures and prints a row that is not the time of a process
}

func compare(name string, ours workload, p *peer, theirs workload, lines []line) row {
	return row{name: name, ours: ours, peer: p, theirs: theirs, lines: lines}
}

func (r row) needing(peers ...*peer) row { r.needs = peers; return r }

// workload writes its files into a desk, and returns what to time there.
type workload func(*desk) job

// line is a line of the table.
type line struct {
	work    string
	perTurn bool // the time is a model turn's, and not the process's
	targets []target
}

func whole(work string, targets ...target) []line { return []line{{work, false, targets}} }

func rows() []row {
	return []row{
		compare("step", axSteps(1, builtin), task, taskSteps(1, builtin), whole("one `echo` step", faster(1.5), memoryUnder(50))),
		compare("steps", axSteps(1000, builtin), task, taskSteps(1000, builtin), whole("1,000 `echo` steps", faster(2))),
		compare("commands", axSteps(1000, external), task, taskSteps(1000, external), whole("1,000 external commands", faster(1))),
		compare("items", axItems(1000), task, taskItems(1000), whole("1,000 `echo` items, 12 at a time", faster(2))),
		compare("counter", axCounter(10_000), langGraph, langGraphCounter(10_000), whole("a counter loop, 10,000 transitions", faster(30))),
		compare("agent", axAgent(50), langGraph, langGraphAgent(50), []line{
			{"50 agent turns, each reading 4 KB", false, nil},
			{"one of those turns, net of start-up", true, []target{faster(10)}},
		}),
		{name: "prompt", apart: firstRequests, lines: whole("first request of a tab")},
		compare("grep-literal", axGrep(literal), ripgrep, ripgrepGrep(literal), whole("`grep` of Go's source, a literal", atMost(1.25))),
		compare("grep-regex", axGrep(expression), ripgrep, ripgrepGrep(expression), whole("`grep` of Go's source, a regex", atMost(1.25))),
		compare("launcher", axLauncher(500_000), fzf, fzfFilter(500_000), []line{
			{"`launcher_search` of 500,000 paths", false, nil},
			{"a keystroke in the launcher, 95th percentile", true, []target{timeUnder(16 * time.Millisecond), faster(5)}},
		}),
		{name: "window", apart: windowRow, needs: display, lines: whole("hotkey to painted window")},
		compare("pivot", axPivot(1_000_000), pandas, pandasPivot(1_000_000), whole("pivot of a 1,000,000-row CSV", faster(2), lessMemory())),
		compare("xlsx", axWorkbook(100_000), openpyxl, openpyxlWorkbook(100_000), whole("a 100,000-row XLSX from a CSV", faster(5))),
		compare("docx", axDocument("docx", 100), pythonDocx, pythonDocument("docx", "document.py", 100), whole("a 100-page DOCX", faster(5))),
		compare("pptx", axDocument("pptx", 100), pythonPptx, pythonDocument("pptx", "deck.py", 100), whole("a 100-slide PPTX", faster(5))),
		compare("scale-steps", axSteps(10_000, builtin), nil, axSteps(1000, builtin), whole("10,000 steps, against 1,000", aboutTenfold())),
		compare("scale-items", axItems(100_000), nil, axItems(10_000), whole("100,000 items, against 10,000", aboutTenfold(), memoryUnder(300))),
		compare("scale-turns", axAgent(190), nil, axAgent(19), []line{ // an agent stops at 200
			{"190 agent turns, against 19", false, []target{aboutTenfold()}},
			{"one of those turns, net of start-up", true, nil},
		}),
		compare("scale-runs", axHistory(1000), nil, axHistory(100), whole("listing 1,000 stored runs, against 100", aboutTenfold())),
		compare("scale-rows", axPivot(1_000_000), nil, axPivot(100_000), whole("a pivot of 1,000,000 rows, against 100,000", aboutTenfold())),
		compare("scale-resume", axResume(100_000), nil, nil, whole("resuming a 100,000-step run", timeUnder(2*time.Second))),
		compare("temporal-step", onTemporal(axSteps(1, builtin)), nil, axSteps(1, builtin), whole("one `echo` step on Temporal, against the local host")).needing(temporal),
		compare("temporal-steps", onTemporal(axSteps(200, builtin)), nil, axSteps(200, builtin), whole("200 `echo` steps on Temporal, likewise")).needing(temporal),
		compare("temporal-items", onTemporal(axItems(200)), nil, axItems(200), whole("200 `echo` items, 12 at a time, on Temporal, likewise")).needing(temporal),
	}
}
