package shell

import "os"

// idle holds the inboxes of goroutines that wait for more work.
var idle = make(chan chan func(), 8)

// aside is go, on a goroutine whose stack has already grown. Growing a new one's, again
// and again from deep in the interpreter, would be a tenth of the cost of a step.
func aside(work func()) {
	select {
	case inbox := <-idle:
		inbox <- work
	default:
		go keepWorking(work)
	}
}

func keepWorking(work func()) {
	for inbox := make(chan func(), 1); ; work = <-inbox {
		work()
		select {
		case idle <- inbox:
		default:
			return
		}
	}
}

// sparePipes are for the next program's stdout and stderr.
var sparePipes = make(chan [2]*os.File, 2)

// stockPipes is for the time in which a program runs, and the step would only wait.
func stockPipes() {
	for len(sparePipes) < cap(sparePipes) {
		source, sink, err := os.Pipe()
		if err != nil {
			return // takePipe will report it
		}
		select {
		case sparePipes <- [2]*os.File{source, sink}:
		default:
			source.Close()
			sink.Close()
		}
	}
}

func takePipe() (source, sink *os.File, err error) {
	select {
	case pipe := <-sparePipes:
		return pipe[0], pipe[1], nil
	default:
		return os.Pipe()
	}
}
