package model

import (
	"fmt"
	"io"
	"net/http"
	"strings"

	"ax/engine/failure"
	"ax/internal/llm"
	"ax/internal/text"
	"ax/tools"
)

// mostFileBytes bounds the files of one turn together. It is above what any window holds.
const mostFileBytes = 32 << 20

// userMessage puts the files before the words, where models attend to both best.
func userMessage(call *tools.Call, say string, paths []string) (*llm.Message, error) {
	message := &llm.Message{Role: llm.User, Text: say}
	if len(paths) == 0 {
		return message, nil
	}
	var shown strings.Builder
	room := mostFileBytes
	for _, path := range paths {
		data, err := readUpTo(call, path, room)
		if err != nil {
			return nil, err
		}
		room -= len(data)
		name := call.Rel(path)
		switch mediaType := http.DetectContentType(data); mediaType {
		case "image/png", "image/jpeg", "image/gif", "image/webp":
			message.Images = append(message.Images, llm.Image{MediaType: mediaType, Data: data})
			fmt.Fprintf(&shown, "Image %d is the file %q.\n\n", len(message.Images), name)
		default:
			content, _, err := text.Decode(data)
			if err == nil && mediaType == "application/pdf" { // it can be all ASCII, and still not be its text
				err = text.ErrBinary
			}
			if err != nil {
				return nil, failure.New(failure.Input, "%s: %v. `files` takes text files, and PNG, JPEG, GIF and WebP images", name, err)
			}
			fmt.Fprintf(&shown, "<file path=%q>\n%s\n</file>\n\n", name, strings.TrimRight(content, "\r\n"))
		}
	}
	message.Text = strings.TrimSpace(shown.String() + say)
	return message, nil
}

func readUpTo(call *tools.Call, path string, limit int) ([]byte, error) {
	file, err := call.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return nil, failure.New(failure.Input, "%s is a folder: list the files in it that the model should see", call.Rel(path))
	}
	data, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if err == nil && len(data) > limit {
		err = failure.New(failure.Limit, "%s takes the files of one turn past %d MB", call.Rel(path), mostFileBytes>>20)
	}
	return data, err
}
