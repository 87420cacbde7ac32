// Command ax-temporal is the part of ax that speaks to Temporal. ax runs it, with an [app.Request] as its argument.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"ax/internal/app"
	"ax/internal/app/temporal"
)

func main() {
	var request app.Request
	if len(os.Args) != 2 || json.Unmarshal([]byte(os.Args[1]), &request) != nil {
		fmt.Fprintln(os.Stderr, "ax runs this program by itself: keep it beside ax, and see: ax worker --help")
		os.Exit(2)
	}
	if err := run(request); err != nil {
		say(err.Error())
		os.Exit(1)
	}
}

func say(text string) { fmt.Fprintln(os.Stderr, "ax:", text) }

func run(request app.Request) error {
	a, err := app.New()
	if err = errors.Join(err, app.CheckCaller("worker")); err != nil {
		return err
	}
	defer a.Close()
	a.Secrets() // takes the vault's key out of the environment
	ctx, abort := lifetime(request)
	logs := slog.DiscardHandler
	if request.Do == app.Work {
		a.Notice, logs = say, temporal.Troubles(say)
	}
	c, err := temporal.Connect(ctx, a, request.Queue, logs)
	if err != nil {
		return err
	}
	defer c.Close()
	var answer any
	switch request.Do {
	case app.Work:
		return c.Work(ctx, abort, request.Workspace, request.Concurrency, func() {
			say(fmt.Sprintf("working for the queue %q at %s, in %s", request.Queue.Name, request.Queue.Address, request.Workspace))
			context.AfterFunc(ctx, func() { say("stopping once the steps under way have finished; a second Ctrl+C cuts them short") })
		})
	case app.SendOrder:
		workflow, err := c.Send(ctx, request.Run, request.Order)
		if err != nil {
			return err
		}
		fmt.Println("null")
		return c.Watch(ctx, workflow, func(notice string) { fmt.Println(notice) })
	case app.AddSchedule:
		if answer, err = c.AddSchedule(ctx, request.Schedule); err == nil {
			if missing := c.CheckWorkers(ctx); missing != nil {
				defer fmt.Println(missing) // a notice follows the answer
			}
		}
	case app.ListSchedules:
		answer, err = c.Schedules(ctx)
	case app.RemoveSchedule:
		err = c.RemoveSchedule(ctx, request.Schedule.ID)
	default:
		err = fmt.Errorf("this %s is from another release than ax: install both together", app.TemporalProgram)
	}
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(answer)
}

// lifetime gives the contexts that end at a worker's first and second Ctrl+C. Whatever ax waits for ends with ax instead.
func lifetime(request app.Request) (ctx, abort context.Context) {
	ctx, stop := context.WithCancel(context.Background())
	abort, cut := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	go func() {
		if request.Do != app.Work || request.Attached {
			_, _ = io.Copy(io.Discard, os.Stdin) // an error ends it too
			stop()
			cut()
		}
	}()
	go func() {
		if request.Do == app.Work {
			<-signals
			stop()
			<-signals
			cut()
			signal.Stop(signals) // a third one ends the process outright
		}
	}()
	return ctx, abort
}
