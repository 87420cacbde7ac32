package utility

// define is a switch, not a map, so that it costs nothing at start-up.
func define(name string) definition {
	const headOrTail = "n|lines|#= c|bytes= q|quiet"
	switch name {
	case "echo":
		return definition{run: echo, options: "-"}
	case "printf":
		return definition{run: printf, options: "-"}
	case "test", "[":
		return definition{run: condition, options: "-", trouble: 2}

	case "cat":
		return definition{run: cat, options: "n|number u"}
	case "tac":
		return definition{run: tac}
	case "head":
		return definition{run: head, options: headOrTail}
	case "tail":
		return definition{run: tail, options: headOrTail}
	case "tee":
		return definition{run: tee, options: "a|append"}
	case "wc":
		return definition{run: wc, options: "l|lines w|words m|chars c|bytes"}
	case "cmp":
		return definition{run: compare, options: "s|silent|quiet", trouble: 2}
	case "base64":
		return definition{run: base64Code, options: "d|decode w|wrap="}
	case "md5sum", "sha1sum", "sha256sum", "sha512sum":
		return definition{run: checksum}

	case "sort":
		return definition{run: sortLines, trouble: 2, options: "r|reverse n|numeric-sort g|general-numeric-sort h|human-numeric-sort " +
			"f|ignore-case b|ignore-leading-blanks u|unique s|stable k|key= t|field-separator= o|output="}
	case "uniq":
		return definition{run: uniq, options: "c|count d|repeated u|unique i|ignore-case"}
	case "cut":
		return definition{run: cut, options: "f|fields= d|delimiter= s|only-delimited c|characters= b|bytes="}
	case "tr":
		return definition{run: translate, options: "+d|delete s|squeeze-repeats c|C|complement"}
	case "paste":
		return definition{run: paste, options: "s|serial d|delimiters="}
	case "grep":
		return definition{run: grep, trouble: 2, options: "E|extended-regexp F|fixed-strings P|perl-regexp e|regexp= f|file= i|ignore-case " +
			"v|invert-match w|word-regexp x|line-regexp c|count l|files-with-matches L|files-without-match q|quiet|silent " +
			"o|only-matching n|line-number h|no-filename H|with-filename s|no-messages r|R|recursive m|max-count= " +
			"A|after-context= B|before-context= C|context|#= a|text I include= exclude= exclude-dir= color? line-buffered"}
	case "sed":
		return definition{run: sed, options: "n|quiet|silent e|expression= E|r|regexp-extended i|in-place?"}

	case "ls":
		return definition{run: list, trouble: 2, options: "1 a|all A|almost-all d|directory l h|human-readable p F R|recursive r|reverse t S"}
	case "find":
		return definition{run: find, options: "-"}
	case "cp":
		return definition{run: copyFiles, options: "r|R|recursive a|archive p f|force n|no-clobber v|verbose"}
	case "mv":
		return definition{run: move, options: "f|force n|no-clobber v|verbose"}
	case "rm":
		return definition{run: remove, options: "r|R|recursive f|force d|dir v|verbose"}
	case "mkdir":
		return definition{run: makeFolders, options: "p|parents"}
	case "rmdir":
		return definition{run: removeFolders}
	case "touch":
		return definition{run: touch, options: "c|no-create d|date= r|reference="}
	case "chmod":
		return definition{run: changeMode, options: "-"}
	case "mktemp":
		return definition{run: makeTemporary, options: "d|directory p|tmpdir= t suffix="}

	case "basename":
		return definition{run: baseName, options: "+a|multiple s|suffix="}
	case "dirname":
		return definition{run: folderName}
	case "realpath":
		return definition{run: realPath}
	case "date":
		return definition{run: date, options: "u|utc d|date= r|reference= I|iso-8601? R|rfc-email"}
	case "sleep":
		return definition{run: sleep}
	case "seq":
		return definition{run: sequence, options: "+s|separator= w|equal-width"}
	case "yes":
		return definition{run: yes}
	case "env":
		return definition{run: env, options: "+i|ignore-environment u|unset="}
	case "printenv":
		return definition{run: printEnv}
	case "which":
		return definition{run: which}
	case "xargs":
		return definition{run: xargs, options: "+0|null d|delimiter= n|max-args= I= r|no-run-if-empty P|max-procs="}
	case "true", "false": // for env, xargs and find, which cannot reach the interpreter's
		return definition{run: truth, options: "-"}
	}
	return definition{}
}
