// Command ax runs playbooks.
package main

import (
	"os"
	"runtime"

	"ax/ui/cli"
)

// leastHeap spares a short run the collections that Go makes from 4 MB on. It is never touched, and so takes no memory itself.
const leastHeap = 16 << 20

func main() {
	ballast := make([]byte, leastHeap)
	code := cli.Main(os.Args[1:])
	runtime.KeepAlive(ballast)
	os.Exit(code)
}
