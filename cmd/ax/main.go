// Command ax runs playbooks.
package main

import (
	"os"
	"runtime"
	"runtime/debug"

	"ax/ui/cli"
)

// leastHeap spares a short run the collections that Go makes from 4 MB on. It is never touched, and so takes no memory itself.
const leastHeap = 16 << 20

func main() {
	// The ballast would itself set off a collection, so the first is put off to 36 MB, about where the second would come.
	usual := debug.SetGCPercent(900)
	runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, usual)
	ballast := make([]byte, leastHeap)
	code := cli.Main(os.Args[1:])
	runtime.KeepAlive(ballast)
	os.Exit(code)
}
