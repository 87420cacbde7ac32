package web

import (
	"cmp"
	"net/http"
	"slices"
	"sync"

	"ax/dsl/value"
	"ax/internal/app"
	"ax/internal/app/chat"
)

// mostIdleChats is how many chats stay in memory with nothing under way and nobody looking.
const mostIdleChats = 32

// openChats gives every request for a chat the same one.
type openChats struct {
	mutex sync.Mutex
	all   []*openChat // the latest used last
}

type openChat struct {
	*chat.Chat
	users int
}

// use returns a chat, opening it if need be. It stays in memory until release is called.
func (o *openChats) use(id string, open func() (*chat.Chat, error)) (c *chat.Chat, release func(), err error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	at := o.index(id)
	if at < 0 {
		if c, err = open(); err != nil {
			return nil, nil, notFound(err)
		}
		if at = o.index(c.State().ID); at < 0 { // id may have been only a part
			at, o.all = len(o.all), append(o.all, &openChat{Chat: c})
		}
	}
	held := o.all[at]
	held.users++
	o.all = append(slices.Delete(o.all, at, at+1), held)
	if at := slices.IndexFunc(o.all, (*openChat).isIdle); at >= 0 && len(o.all) > mostIdleChats {
		o.all = slices.Delete(o.all, at, at+1)
	}
	return held.Chat, func() {
		o.mutex.Lock()
		defer o.mutex.Unlock()
		held.users--
	}, nil
}

func (o *openChats) index(id string) int {
	return slices.IndexFunc(o.all, func(c *openChat) bool { return c.State().ID == id })
}

func (c *openChat) isIdle() bool {
	status := c.State().Status
	return c.users == 0 && (status == chat.Idle || status == chat.Paused)
}

func (s *site) chat(id string) (*chat.Chat, func(), error) {
	return s.chats.use(id, func() (*chat.Chat, error) { return chat.Open(s.app, id) })
}

func (s *site) onChat(serve func(*http.Request, *chat.Chat) (any, error)) endpoint {
	return func(r *http.Request) (any, error) {
		c, release, err := s.chat(r.PathValue("chat"))
		if err != nil {
			return nil, err
		}
		defer release()
		return serve(r, c)
	}
}

func (s *site) listChats(*http.Request) (any, error) {
	states := chat.List(s.app)
	s.chats.mutex.Lock()
	defer s.chats.mutex.Unlock()
	for i, stored := range states {
		if at := s.chats.index(stored.ID); at >= 0 {
			states[i] = s.chats.all[at].State()
		}
		states[i].Runs, states[i].Tasks = nil, nil
	}
	return states, nil
}

func (s *site) newChat(r *http.Request) (any, error) {
	body, err := bodyOf[struct {
		Workspace string    `json:"workspace"`
		Tab       string    `json:"tab"`
		Options   value.Map `json:"options"`
	}](r)
	if err != nil {
		return nil, err
	}
	workspace, err := s.folder(body.Workspace)
	options, optionsErr := optionsOf(body.Options)
	if err := cmp.Or(err, optionsErr); err != nil {
		return nil, err
	}
	c, release, err := s.chats.use("", func() (*chat.Chat, error) {
		c := chat.New(s.app, workspace, "", options)
		return c, c.SetTab(cmp.Or(body.Tab, "cowork"))
	})
	if err != nil {
		return nil, app.Invalid(err)
	}
	defer release()
	return c.State(), nil
}

func (s *site) deleteChat(_ *http.Request, c *chat.Chat) (any, error) {
	id := c.State().ID
	if err := chat.Delete(s.app, id); err != nil {
		return nil, app.Invalid(err)
	}
	s.chats.mutex.Lock()
	defer s.chats.mutex.Unlock()
	s.chats.all = slices.DeleteFunc(s.chats.all, func(open *openChat) bool { return open.Chat == c })
	return nil, nil
}

func setTab(r *http.Request, c *chat.Chat) (any, error) {
	body, err := bodyOf[struct {
		Tab string `json:"tab"`
	}](r)
	if err != nil {
		return nil, err
	}
	return nil, c.SetTab(body.Tab)
}

func send(r *http.Request, c *chat.Chat) (any, error) {
	body, err := bodyOf[struct {
		Text string `json:"text"`
	}](r)
	if err != nil {
		return nil, err
	}
	return nil, c.Tell(body.Text)
}

func answerChat(r *http.Request, c *chat.Chat) (any, error) {
	body, err := bodyOf[struct {
		Entry int    `json:"entry"`
		Text  string `json:"text"`
	}](r)
	if err != nil {
		return nil, err
	}
	return nil, c.Answer(body.Entry, body.Text)
}

func complete(r *http.Request, c *chat.Chat) (any, error) {
	return c.Complete(r.URL.Query().Get("line")), nil
}

func pauseChat(_ *http.Request, c *chat.Chat) (any, error) {
	c.Pause()
	return nil, nil
}

func stopChat(_ *http.Request, c *chat.Chat) (any, error) { return nil, c.Stop() }
