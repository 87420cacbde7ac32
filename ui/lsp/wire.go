package lsp

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// longestMessage has room for the largest playbook, escaped.
const longestMessage = 64 << 20

// The error codes of JSON-RPC and of the protocol.
const (
	parseError     = -32700
	methodNotFound = -32601
	invalidParams  = -32602
	requestFailed  = -32803
)

type object = map[string]any

// message is a request or, without an ID, a notification.
type message struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params json.RawMessage `json:"params"`
}

type refusal struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func readFrame(in *bufio.Reader) ([]byte, error) {
	length := -1
	for {
		line, err := in.ReadSlice('\n')
		if err != nil {
			return nil, err
		}
		name, number, _ := strings.Cut(strings.TrimSpace(string(line)), ":")
		if name == "" {
			break
		} else if strings.EqualFold(name, "Content-Length") {
			if length, err = strconv.Atoi(strings.TrimSpace(number)); err != nil {
				length = -1
			}
		}
	}
	if length < 0 {
		return nil, errors.New("a message has no Content-Length: ax lsp is for an editor to start")
	} else if length > longestMessage {
		return nil, fmt.Errorf("a message is over the limit of %d MB", longestMessage>>20)
	}
	body := make([]byte, length)
	_, err := io.ReadFull(in, body)
	return body, err
}

func writeFrame(out io.Writer, fields object) error {
	fields["jsonrpc"] = "2.0"
	body, err := json.Marshal(fields)
	if err == nil {
		_, err = fmt.Fprintf(out, "Content-Length: %d\r\n\r\n%s", len(body), body)
	}
	return err
}
