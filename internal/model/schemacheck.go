package model

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"ax/dsl/value"
)

// checkSchema refuses what the validator would take but could not use: a type
// that does not exist, a reference to outside the schema, and a reference that
// leads back to itself, on which it would overflow the stack.
func checkSchema(root value.Map) error {
	finished := map[string]bool{} // by reference; false while it is being followed
	var follow func(node any) error
	follow = func(node any) error {
		schema, _ := node.(value.Map)
		if ref, ok := schema.Get("$ref").(string); ok && !finished[ref] {
			if _, open := finished[ref]; open {
				return fmt.Errorf("$ref %q leads back to itself", ref)
			}
			finished[ref] = false
			if err := follow(resolve(root, ref)); err != nil {
				return err
			}
			finished[ref] = true
		}
		return eachSubschema(schema, inPlaceKeywords, follow)
	}
	var visit func(node any) error
	visit = func(node any) error {
		schema, _ := node.(value.Map)
		if ref, ok := schema.Get("$ref").(string); ok && ref != "#" && !strings.HasPrefix(ref, "#/") {
			return fmt.Errorf("$ref %q must point into the schema, like #/$defs/name", ref)
		}
		if schema.Get("$id") != nil || schema.Get("$dynamicRef") != nil {
			return errors.New("$dynamicRef, and $id below the top, are not supported")
		}
		if err := checkType(schema.Get("type")); err != nil {
			return err
		}
		if err := follow(schema); err != nil {
			return err
		}
		return eachSubschema(schema, inPlaceKeywords+" "+innerKeywords, visit)
	}
	return visit(root.With("$id", nil))
}

// The keywords that hold schemas: for the same value, and for its parts.
const (
	inPlaceKeywords = "allOf anyOf oneOf not if then else dependentSchemas dependencies"
	innerKeywords   = "properties patternProperties additionalProperties unevaluatedProperties propertyNames " +
		"items prefixItems additionalItems unevaluatedItems contains contentSchema $defs definitions"
)

func holdsNamedSchemas(keyword string) bool {
	return slices.Contains([]string{"properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions"}, keyword)
}

func eachSubschema(schema value.Map, keywords string, visit func(any) error) error {
	for keyword := range strings.FieldsSeq(keywords) {
		held := schema.Get(keyword)
		children, isList := held.([]any)
		if holdsNamedSchemas(keyword) {
			children = value.Field[value.Map](schema, keyword).Values()
		} else if !isList && held != nil {
			children = []any{held}
		}
		for _, child := range children {
			if err := visit(child); err != nil {
				return err
			}
		}
	}
	return nil
}

func checkType(v any) error {
	switch v := v.(type) {
	case []any:
		for _, name := range v {
			if err := checkType(name); err != nil {
				return err
			}
		}
	case string:
		names := []string{"string", "integer", "number", "boolean", "array", "object", "null"}
		if !slices.Contains(names, v) {
			return fmt.Errorf("there is no type %q (choose from: %s)", v, strings.Join(names, ", "))
		}
	}
	return nil
}

// resolve follows a JSON pointer, and returns nil if it leads nowhere.
func resolve(node any, ref string) any {
	pointer, _ := url.PathUnescape(ref)
	for _, step := range strings.Split(pointer, "/")[1:] {
		switch parent := node.(type) {
		case value.Map:
			node = parent.Get(strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~"))
		case []any:
			i, err := strconv.Atoi(step)
			if err != nil || i < 0 || i >= len(parent) {
				return nil
			}
			node = parent[i]
		}
	}
	return node
}
