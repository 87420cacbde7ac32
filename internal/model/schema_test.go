package model_test

import (
	"testing"

	"ax/engine/failure"
	"ax/internal/llm"
	"ax/internal/llm/llmtest"
)

const person = `{"type":"object","properties":{"name":{"type":"string"},"age":{"type":"integer","minimum":0}},"required":["name","age"]}`

func TestSchemaIsSentInOrderAndDescribed(t *testing.T) {
	everyKind(t, echo, func(s *session) {
		result := s.turn("system", "Be brief.", "say", `{"name":"Kim","age":9007199254740993}`, "schema", parse(person))
		s.equal(llm.JSON(result.Get("data")), `{"name":"Kim","age":9007199254740993}`)
		if s.kind() != "claude" {
			s.equal(llm.JSON(s.sent().Schema), person)
		}
		s.contains(s.sent().System, "Be brief.", person)

		s.turn("conversation", result.Get("conversation"), "say", "Thanks.")
		s.equal(s.sent().System, "Be brief.")

		s.turn("say", "x", "schema", parse(person), "tools", list("file_read"))
		s.equal(s.sent().Schema.Len(), 0) // the model could not call a tool otherwise
		s.contains(s.sent().System, person)
	})
}

func TestReplyIsCheckedAgainstSchema(t *testing.T) {
	s := connect(t, "vllm", echo)
	const good = `{"name":"Kim","age":3}`
	for _, reply := range []string{"```json\n" + good + "\n```", "Here:\n```\n" + good + "\n```\nDone.", "<think>Easy.</think>\n" + good} {
		s.has(s.turn("say", reply, "schema", parse(person)), `{"problem":"","data":`+good+`}`)
	}
	for reply, problem := range map[string]string{
		`{"name":"Kim"}`:                           "age",
		`{"name":"Kim","age":"3"}`:                 `in age, type: 3 has type "string", want "integer"`,
		`{"name":null,"age":3}`:                    `in name, type: null has type "null"`,
		`{"name":"Kim","age":-1}`:                  "minimum",
		"Kim is 3.":                                "not valid JSON",
		"```" + good + "``` or ```" + good + "```": "not valid JSON",
	} {
		result := s.turn("say", reply, "schema", parse(person))
		s.equal(result.Get("data"), nil)
		s.contains(result.Get("problem"), problem)
	}
}

func TestCutOffReplyIsNeverData(t *testing.T) {
	s := connect(t, "ollama", always(llmtest.Reply{Text: "12", Finish: "length"}))
	result := s.turn("say", "x", "schema", parse(`{"type":"integer"}`))
	s.equal(result.Get("data"), nil)
	s.contains(result.Get("problem"), "cut off")
}

func TestUnusableSchemas(t *testing.T) {
	s := connect(t, "vllm", echo)
	for schema, phrase := range map[string]string{
		`{"$ref":"` + s.server.URL + `/schema.json"}`: "must point into the schema",
		`{"$ref":"#"}`: "leads back",
		`{"properties":{"a":{"$ref":"#/$defs/b"}},"$defs":{"b":{"anyOf":[{"$ref":"#/properties/a"}]}}}`: "leads back",
		`{"$ref":"#/$defs/gone"}`:               "gone",
		`{"properties":{"a":{"type":"int"}}}`:   `no type "int"`,
		`{"name":"string","age":"integer"}`:     "no JSON Schema keyword",
		`{"title":"string","summary":"string"}`: "no JSON Schema keyword",
		`{"type":"string","pattern":"(?<=a)"}`:  "pattern",
	} {
		s.fails(list("say", "{}", "schema", parse(schema)), failure.Input, phrase)
	}
	s.equal(len(s.server.Paths()), 0)

	tree := parse(`{"$schema":"http://json-schema.org/draft-04/schema#","type":"object","properties":{"children":{"type":"array","items":{"$ref":"#"}}}}`)
	s.equal(s.turn("say", `{"children":[{"children":[]}]}`, "schema", tree).Get("problem"), "")
	s.contains(s.turn("say", `{"children":[{"children":1}]}`, "schema", tree).Get("problem"), "children")
}
