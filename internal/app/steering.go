package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"ax/dsl/value"
	"ax/engine"
	"ax/engine/event"
	"ax/internal/atomicfile"
	"ax/internal/journal"
	"ax/internal/local"
	"ax/tools"
)

const steeringNode = "steering"

// Steered starts the note that says which words an agent has read.
const Steered = "steered: "

func (a *App) steeringFolder(id string) string { return filepath.Join(a.runFolder(id), "steering") }

// Steer leaves words for the run's agent, which reads them before its next turn, even if the run is parked now.
func (a *App) Steer(id, text string) error {
	if detail, err := a.Show(id); err != nil {
		return err
	} else if detail.Result.Status == engine.Succeeded {
		return invalidf("run %s has already succeeded", id)
	} else if a.IsShared(id) {
		_, err := a.order(context.Background(), id, order{Steer: text}, Audience{})
		return err
	}
	path := filepath.Join(a.steeringFolder(id), fmt.Sprintf("%d-%d.txt", time.Now().UnixNano(), os.Getpid()))
	return atomicfile.Write(path, func(file io.Writer) error {
		_, err := io.WriteString(file, a.Masked(text))
		return err
	})
}

// Pause parks a running run once the steps under way have finished, and keeps a parked one from going on by itself.
func (a *App) Pause(ctx context.Context, id string) (engine.Status, error) {
	if a.IsShared(id) {
		report, err := a.order(ctx, id, order{message: message{Pause: true}}, Audience{})
		return report.Status, err
	}
	taken, err := a.send(ctx, id, message{Pause: true})
	if err == nil && !taken {
		if err = a.pauseParked(id); errors.Is(err, journal.ErrHeld) { // it woke just now
			return a.Pause(ctx, id)
		}
	}
	return a.settled(ctx, id, err)
}

func (a *App) pauseParked(id string) (err error) {
	writer, records, err := journal.Open(a.runFolder(id))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, writer.Close()) }()
	history, err := local.NewHistory(records)
	if err != nil {
		return err
	} else if history.Ending == nil || history.Ending.Status != engine.Waiting {
		return invalidf("run %s is not running", id)
	} else if history.Ending.Waits.Until.IsZero() { // only a person can go on with it as it is
		return nil
	}
	ending := local.Ending{Result: history.Ending.Result}
	ending.Waits.Paused = true
	_, err = writer.Append(journal.End, "", value.Encode(nil, ending))
	return errors.Join(err, writer.Flush(), a.markChanged(id))
}

type steeringResult struct {
	Messages []string `json:"messages"`
}

func steeringTool() *tools.Tool {
	return tools.New(tools.Spec{
		Name: steeringNode, Bucket: "engine", Effect: tools.Read, Description: "Take what the user has said with ax steer since it was last asked.",
	}, performedBySession[struct{}, steeringResult])
}

// steering hands each message to one effect. The journal keeps which, so that
// a crash neither loses a message nor gives it to a second agent.
type steering struct {
	mutex sync.Mutex
	given map[string]bool // in this session
}

func (n nodes) takeSteering(call *tools.Call, key string) (*steeringResult, error) {
	var result steeringResult
	if n.host == nil {
		return &result, nil
	}
	folder := n.app.steeringFolder(n.header.ID)
	entries, _ := os.ReadDir(folder) // there is none until the first message
	n.steering.mutex.Lock()
	defer n.steering.mutex.Unlock()
	for _, entry := range entries {
		name := "!steering " + entry.Name()
		taker, taken, err := n.host.Recall(name)
		if err != nil {
			return nil, err
		}
		if filepath.Ext(name) != ".txt" || n.steering.given[name] || taken && taker != key {
			continue
		}
		text, err := os.ReadFile(filepath.Join(folder, entry.Name()))
		if err == nil {
			err = n.host.Record(name, key)
		}
		if err != nil {
			return nil, err
		}
		if n.steering.given == nil {
			n.steering.given = map[string]bool{}
		}
		n.steering.given[name], result.Messages = true, append(result.Messages, string(text))
	}
	if len(result.Messages) > 0 {
		call.Emit(event.Event{Kind: event.Note, Text: Steered + strings.Join(result.Messages, "\n")})
	}
	return &result, nil
}
