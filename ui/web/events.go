package web

import (
	"context"
	"fmt"
	"hash/fnv"
	"net/http"
	"strconv"
	"sync"
	"time"

	"ax/dsl/value"
	"ax/engine"
	"ax/internal/app/chat"
	"ax/internal/app/follow"
	"ax/internal/store"
)

const (
	// activityInterval is how soon the runs of other processes are noticed.
	activityInterval = time.Second
	// restFactor holds the watching of other runs to a tenth of a core.
	restFactor = 10
	// writePatience frees a stream whose reader has stopped reading.
	writePatience = time.Minute
)

// stream writes server-sent events from several goroutines, and ends its context when the reader has gone.
type stream struct {
	mutex sync.Mutex
	w     http.ResponseWriter
	end   func()
}

func (s *stream) send(name string, data any) {
	body, err := encode(data)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	control := http.NewResponseController(s.w)
	_ = control.SetWriteDeadline(time.Now().Add(writePatience)) // without one, the request's end still frees it
	if err == nil {
		_, err = fmt.Fprintf(s.w, "event: %s\ndata: %s\n\n", name, body)
	}
	if err != nil || control.Flush() != nil {
		s.end()
	}
}

// events is the one stream that a page needs: the activity of all runs, with one run and one chat in full.
func (s *site) events(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	out := &stream{w: w, end: cancel}
	feeds := []func(){func() { s.feedActivity(ctx, out) }}
	if name := r.URL.Query().Get("run"); name != "" {
		id, err := s.app.FindRun(name)
		if err != nil {
			refuse(w, notFound(err))
			return
		}
		feeds = append(feeds, func() { s.feedRun(ctx, out, id) })
	}
	if id := r.URL.Query().Get("chat"); id != "" {
		c, release, err := s.chat(id)
		if err != nil {
			refuse(w, err)
			return
		}
		defer release()
		feeds = append(feeds, func() { feedChat(ctx, out, c) })
	}
	w.Header().Set("Content-Type", "text/event-stream")
	var group sync.WaitGroup
	for _, feed := range feeds {
		group.Go(feed)
	}
	group.Wait()
}

// shownEntry is an entry with its Markdown parsed.
type shownEntry struct {
	chat.Entry
	Blocks []block `json:"blocks,omitempty"`
}

func shownEntries(ctx context.Context, entries []chat.Entry) []shownEntry {
	shown := make([]shownEntry, len(entries))
	for i, entry := range entries {
		if shown[i].Entry = entry; entry.Kind == chat.Reply || entry.Kind == chat.Note || entry.Kind == chat.Thinking {
			shown[i].Blocks = markdownBlocks(ctx, entry.Text, nil)
		}
	}
	return shown
}

func feedChat(ctx context.Context, out *stream, c *chat.Chat) {
	for update := range c.Follow(ctx) {
		update.State.Runs, update.State.Tasks = nil, nil // they grow with the chat, and the entries name the runs
		out.send("chat", struct {
			chat.Update
			Entries []shownEntry `json:"entries"`
		}{update, shownEntries(ctx, update.Entries)})
	}
}

func (s *site) feedRun(ctx context.Context, out *stream, id string) {
	for update, err := range s.runs.Follow(ctx, id) {
		if err != nil {
			out.send("problem", problem{Error: err.Error()})
			return
		}
		var answer []block
		if update.Overview != nil {
			outputs, _ := update.Overview.Outputs.(value.Map)
			if outputs.Get("conversation") != nil { // a model wrote the text
				answer = markdownBlocks(ctx, value.Field[string](outputs, "text"), nil)
			}
			update.Overview.Outputs = asJSON(update.Overview.Outputs)
		}
		out.send("run", struct {
			follow.Update
			Entries []shownEntry `json:"entries"`
			Answer  []block      `json:"answer,omitempty"`
		}{update, shownEntries(ctx, update.Entries), answer})
	}
}

type activity struct {
	Running int    `json:"running"`
	Inbox   int    `json:"inbox"`
	Stamp   string `json:"stamp"` // changes whenever the history does
}

// activityCache lets all streams share one look at the history.
type activityCache struct {
	mutex   sync.Mutex
	latest  activity
	taken   time.Time
	rest    time.Duration // a look at long journals earns a long one
	changes int
}

func (s *site) feedActivity(ctx context.Context, out *stream) {
	var sent activity
	for tick := time.Tick(activityInterval / 4); ; {
		if now := s.currentActivity(); now != sent {
			sent = now
			out.send("activity", now)
		}
		select {
		case <-tick:
		case <-ctx.Done():
			return
		}
	}
}

func (s *site) currentActivity() activity {
	cache, changes := &s.activity, s.runs.Changes()
	cache.mutex.Lock()
	defer cache.mutex.Unlock()
	if age := time.Since(cache.taken); age < cache.rest || age < activityInterval && changes == cache.changes {
		return cache.latest
	}
	began := time.Now()
	cache.latest = s.lookAtHistory(changes)
	cache.taken, cache.rest, cache.changes = time.Now(), restFactor*time.Since(began), changes
	return cache.latest
}

func (s *site) lookAtHistory(changes int) (now activity) {
	// If the history cannot be read, the page that lists it says why.
	unfinished, _ := s.app.Unfinished()
	newest, _ := s.app.History(store.PageFilter{Limit: 1})
	stamp := fnv.New64a()
	fmt.Fprintln(stamp, changes, newest)
	for _, run := range unfinished {
		fmt.Fprintln(stamp, run)
		isRunning, asks := run.Status == string(engine.Running), run.NeedsPerson
		if asks {
			now.Inbox++
		} else if isRunning {
			now.Running++
		}
		if asks && isRunning { // one question may give way to another that is worded the same
			overview, _ := s.app.Overview(run.ID)
			fmt.Fprintln(stamp, overview.Questions)
		}
	}
	now.Stamp = strconv.FormatUint(stamp.Sum64(), 36)
	return now
}
