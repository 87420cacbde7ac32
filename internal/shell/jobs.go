package shell

import (
	"context"
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"
)

// A background job is a goroutine, which the interpreter names in $! but
// cannot kill. So each job carries an id in a variable, by which its commands
// find out whether it was killed.
const (
	jobVariable     = "this job"
	nextJobVariable = "next job"
	nameJobCommand  = ownPrefix + "name job"
	killedStatus    = 128 + 15
)

type job struct {
	killed context.Context
	kill   context.CancelFunc
}

func asJob(stmt syntax.Stmt) syntax.Stmt {
	stmt.Background = false
	body := &syntax.Block{Stmts: []*syntax.Stmt{assign(jobVariable, variable(nextJobVariable)), &stmt}}
	return syntax.Stmt{Cmd: &syntax.Block{Stmts: []*syntax.Stmt{
		assign(nextJobVariable, variable("SRANDOM")),
		{Cmd: body, Background: true},
		simple(literal(nameJobCommand), variable("!"), variable(nextJobVariable)),
	}}}
}

// jobByID needs s.mu held.
func (s *step) jobByID(id string) *job {
	if s.jobs == nil {
		s.jobs = map[string]*job{}
	}
	if s.jobs[id] == nil {
		killed, kill := context.WithCancel(context.Background())
		s.jobs[id] = &job{killed, kill}
	}
	return s.jobs[id]
}

// jobOf is nil outside a background job.
func (s *step) jobOf(env expand.Environ) *job {
	id := env.Get(jobVariable).Str
	if id == "" {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.jobByID(id)
}

func (s *step) nameJob(name, id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	job := s.jobByID(id)
	s.jobs[name] = job
}

// killJobs is kill for arguments that came from $!. It reports whether they did.
func (s *step) killJobs(hc interp.HandlerContext, args []string) (handled bool, status int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, arg := range args {
		if job := s.jobs[arg]; job != nil && strings.HasPrefix(arg, "g") {
			handled = true
			if args[0] == "-0" {
				fmt.Fprintln(hc.Stderr, "kill: -0 cannot ask about a background job: use wait")
				return true, 2
			}
			job.kill()
		}
	}
	return handled, 0
}
