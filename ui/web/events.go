package web

import (
	"context"
	"fmt"
	"hash/fnv"
	"net/http"
	"strconv"
	"sync"
	"time"

	"ax/engine"
	"ax/internal/app"
	"ax/internal/app/chat"
	"ax/internal/app/follow"
	"ax/internal/store"
)

const (
	// activityInterval is how soon the runs of other processes are noticed.
	activityInterval = time.Second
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
		if update.Overview != nil {
			update.Overview.Outputs = asJSON(update.Overview.Outputs)
		}
		out.send("run", struct {
			follow.Update
			Entries []shownEntry `json:"entries"`
		}{update, shownEntries(ctx, update.Entries)})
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
	if time.Since(cache.taken) < activityInterval && changes == cache.changes {
		return cache.latest
	}
	// If the history cannot be read, the page that lists it says why.
	unfinished, _ := s.app.Unfinished()
	newest, _ := s.app.History(store.PageFilter{Limit: 1})
	var now activity
	for _, run := range unfinished {
		if app.NeedsPerson(run) {
			now.Inbox++
		} else if run.Status == string(engine.Running) {
			now.Running++
		}
	}
	stamp := fnv.New64a()
	for _, run := range append(unfinished, newest...) {
		fmt.Fprintln(stamp, run.ID, run.Status, run.Note)
	}
	now.Stamp = strconv.FormatUint(stamp.Sum64()+uint64(changes), 36)
	cache.latest, cache.taken, cache.changes = now, time.Now(), changes
	return now
}
