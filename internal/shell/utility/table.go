package utility

func define(name string) definition {
	switch name {
	case "echo":
		return definition{run: echo, options: "-"}
	case "printf":
		return definition{run: printf, options: "-"}
	case "test", "[":
		return definition{run: condition, options: "-", trouble: 2}
	}
	return definition{}
}
