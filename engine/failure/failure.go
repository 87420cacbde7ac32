// Package failure sorts errors into the kinds that playbooks see as error.kind.
package failure

import (
	"errors"
	"fmt"
	"time"
)

// Kind is the documented class of a failure.
type Kind string

// The kinds.
const (
	Exit        Kind = "exit"        // a command ended with a status other than 0
	Timeout     Kind = "timeout"     // a try, or a question, ran out of time
	Denied      Kind = "denied"      // a rule or a person refused the call
	Verify      Kind = "verify"      // a check did not pass
	Overflow    Kind = "overflow"    // the request does not fit the model's window
	RateLimit   Kind = "rate_limit"  // the server asks to slow down
	Unavailable Kind = "unavailable" // a passing fault of the server, worth another try
	Model       Kind = "model"       // the model or its server cannot do this; trying again will not help
	Limit       Kind = "limit"       // a limit of size, depth, steps, time, tokens or cost was passed
	Input       Kind = "input"       // an argument or input is missing or of the wrong type
	Expression  Kind = "expression"  // an expression could not be evaluated
	Fail        Kind = "fail"        // a fail state
	Tool        Kind = "tool"        // any other failure of a tool
)

// Kinds lists every kind.
var Kinds = []Kind{Exit, Timeout, Denied, Verify, Overflow, RateLimit, Unavailable, Model, Limit, Input, Expression, Fail, Tool}

// Error is a failure of a known kind.
type Error struct {
	Kind       Kind          `json:"kind"`
	Message    string        `json:"message"`
	RetryAfter time.Duration `json:"retry_after,omitempty"` // the least wait that the server asked for
}

func (e *Error) Error() string { return e.Message }

// New formats a failure.
func New(kind Kind, format string, args ...any) *Error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// Of classifies err, keeping its whole message. An error of no kind is a [Tool] failure.
func Of(err error) *Error {
	if err == nil {
		return nil
	}
	classified := Error{Kind: Tool}
	if known, ok := errors.AsType[*Error](err); ok {
		classified = *known
	}
	classified.Message = err.Error()
	return &classified
}
