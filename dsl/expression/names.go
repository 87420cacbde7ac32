package expression

// Functions names those that an expression may call.
func Functions() []string { return functionNames() }
