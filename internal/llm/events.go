package llm

import (
	"bytes"
	"context"
	"net"
	"net/http"
)

const mostStrayBytes = 4096

// Events is [Server.Stream] for server-sent events: read is given the data of each.
// Whether the reply was whole is for the caller to tell.
func (s *Server) Events(ctx context.Context, path string, body net.Buffers, draft *Draft, read func(data []byte) (bool, error)) error {
	var stray []byte // the start of what was not an event
	started, over := false, false
	err := s.Stream(ctx, path, body, draft, func(line []byte) (_ bool, err error) {
		field, data, _ := bytes.Cut(line, []byte(":"))
		data = bytes.TrimSpace(data)
		switch string(field) {
		case "data":
			if started = true; len(data) > 0 {
				over, err = read(data)
			}
		case "error":
			err = s.Refusal(http.StatusOK, data)
		case "", "event", "id", "retry":
		default:
			stray = append(stray, line[:min(len(line), mostStrayBytes-len(stray))]...)
		}
		return over, err
	})
	switch {
	case err != nil, over:
		return err
	case bytes.Contains(stray, []byte(`"error"`)):
		return s.Refusal(http.StatusOK, stray)
	case !started && len(stray) > 0:
		return s.Foreign(stray)
	}
	return nil
}
