package llm

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ax/engine/failure"
)

// Catalog is the part of a [Provider] that needs only the names of the server's models.
type Catalog struct {
	Server *Server
	Names  func(context.Context) ([]string, error)
}

// Choose takes the server's model, if it has just one for chat.
func (c Catalog) Choose(ctx context.Context) (string, error) {
	names, err := c.Names(ctx)
	if err != nil {
		return "", err
	}
	names = slices.DeleteFunc(names, func(name string) bool { return strings.Contains(strings.ToLower(name), "embed") })
	if len(names) != 1 || names[0] == "" {
		return "", failure.New(failure.Model, "no model is named: set `model: PROVIDER/MODEL` in config.yaml, or pass --model. %s serves: %s", c.Server.Address(), List(names))
	}
	return names[0], nil
}

// Status implements [Provider].
func (c Catalog) Status(ctx context.Context) (string, error) {
	names, err := c.Names(ctx)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%s serves: %s", c.Server.Address(), List(names)), nil
}

// Explain turns "not found" into the models that there are.
func (c Catalog) Explain(ctx context.Context, name string, err error) error {
	if !NoSuchModel(err) {
		return err
	}
	names, listErr := c.Names(ctx)
	if listErr != nil {
		return err
	}
	return failure.New(failure.Model, "%s has no model %q. Use one that it serves: %s", c.Server.Address(), name, List(names))
}

// Withheld reports whether a look-up was turned down for good. A gateway may keep its list to itself and still chat.
func Withheld(err error) bool {
	refusal, ok := errors.AsType[*Refusal](err)
	return ok && refusal.Failure.Kind == failure.Model
}
