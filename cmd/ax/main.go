// Command ax runs playbooks.
package main

import (
	"os"

	"ax/ui/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
