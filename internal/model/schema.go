package model

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/llm"
	"ax/internal/schemas"
)

// replySchema is the JSON Schema that a reply must match.
type replySchema struct {
	source    value.Map
	text      string
	validator *jsonschema.Resolved
}

func compileSchema(source value.Map) (*replySchema, error) {
	s := &replySchema{source: source, text: llm.JSON(source)}
	err := checkSchema(source)
	if err == nil {
		s.validator, err = schemas.Compile([]byte(s.text))
	}
	if err != nil {
		return nil, failure.New(failure.Input, "schema is not a usable JSON Schema: %v", err)
	}
	if source.Len() > 0 && !slices.ContainsFunc(source.Keys(), constrains) {
		return nil, failure.New(failure.Input, "schema has no JSON Schema keyword that gives a shape, so any reply would match. Write it like {type: object, properties: {%s: {type: string}}}", source.Keys()[0])
	}
	return s, nil
}

func constrains(keyword string) bool {
	return slices.Contains([]string{"type", "properties", "required", "items", "enum", "const", "pattern", "$ref", "allOf", "anyOf", "oneOf"}, keyword)
}

// impose tells the model of the schema, since a server only holds it to the
// form. A model held to the form could call no tool, so with tools it is only told.
func (s *replySchema) impose(request *llm.Request) {
	instruction := "Give your final answer as JSON that matches this JSON Schema, with no other text:\n" + s.text
	request.System = strings.TrimSpace(request.System + "\n\n" + instruction)
	request.InputTokens += llm.EstimateTokens(instruction)
	if len(request.Tools) == 0 {
		request.Schema = s.source
	}
}

// read returns the reply as a value, or what to tell the model.
func (s *replySchema) read(reply *llm.Reply) (data any, problem string) {
	const again = " Reply again with only JSON that matches the schema."
	switch reply.Finish {
	case llm.Length:
		return nil, "Your reply was cut off before its end, so keep it shorter." + again
	case llm.Empty:
		return nil, "Your reply was empty." + again
	}
	text := []byte(reply.Message.Text)
	data, err := value.ParseJSON(text)
	if block, ok := onlyCodeBlock(reply.Message.Text); err != nil && ok {
		text = []byte(block)
		data, err = value.ParseJSON(text)
	}
	if err != nil {
		return nil, fmt.Sprintf("Your reply is %v.%s", err, again)
	}
	var plain any
	if err = json.Unmarshal(text, &plain); err == nil {
		err = s.validator.Validate(plain)
	}
	if err != nil {
		return nil, fmt.Sprintf("Your reply does not match the schema: %s.%s", complaint(err), again)
	}
	return data, ""
}

// onlyCodeBlock returns what the fences hold. With two blocks, it is not clear which is meant.
func onlyCodeBlock(text string) (string, bool) {
	const fence = "```"
	start, end := strings.Index(text, fence), strings.LastIndex(text, fence)
	if end < start+len(fence) {
		return "", false
	}
	block := text[start+len(fence) : end]
	if len(block) >= len("json") && strings.EqualFold(block[:len("json")], "json") {
		block = block[len("json"):]
	}
	return block, true
}

// complaint keeps the innermost of the places that the validator names, and what is wrong there.
func complaint(err error) string {
	text, place := err.Error(), ""
	for strings.HasPrefix(text, "validating ") {
		place, text, _ = strings.Cut(strings.TrimPrefix(text, "validating "), ": ")
	}
	text = strings.ReplaceAll(text, "<invalid reflect.Value>", "null")
	if strings.HasPrefix(place, "/") {
		text = "in " + strings.ReplaceAll(place, "/properties/", "/")[1:] + ", " + text
	}
	return value.Shorten(text, 600)
}
