package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

// outcome is what a run left.
type outcome struct{ dir, answer string }

// judge says what is wrong with an outcome. Judges share no code with ax's gates, and know the right answer, as the gates do not.
type judge func(outcome) error

func (o outcome) read(name string) (string, error) {
	data, err := os.ReadFile(filepath.Join(o.dir, name))
	if err != nil {
		return "", errors.New(name + " is missing")
	}
	return strings.TrimPrefix(string(data), "\ufeff"), nil
}

func match(what, text, pattern string) error {
	if !regexp.MustCompile(pattern).MatchString(strings.TrimSpace(text)) {
		return fmt.Errorf("%s is %q", what, text)
	}
	return nil
}

func answers(pattern string) judge {
	return func(o outcome) error { return match("the answer", o.answer, pattern) }
}

func holds(name, pattern string) judge {
	return func(o outcome) error {
		text, err := o.read(name)
		if err != nil {
			return err
		}
		return match(name, text, pattern)
	}
}

func holdsJSON(name, expected string) judge {
	return func(o outcome) error {
		text, err := o.read(name)
		var got, want any
		if err == nil && (errors.Join(json.Unmarshal([]byte(text), &got), json.Unmarshal([]byte(expected), &want)) != nil || !reflect.DeepEqual(got, want)) {
			return fmt.Errorf("%s is %q", name, text)
		}
		return err
	}
}

func hasRows(name string, wanted ...[]string) judge {
	return func(o outcome) error {
		book, err := excelize.OpenFile(filepath.Join(o.dir, name))
		if err != nil {
			return errors.New(name + " does not open")
		}
		defer book.Close()
		rows, err := book.GetRows(book.GetSheetName(0), excelize.Options{RawCellValue: true})
		for _, want := range wanted {
			if !slices.ContainsFunc(rows, func(row []string) bool { return slices.Equal(row, want) }) {
				return fmt.Errorf("%s has no row %v", name, want)
			}
		}
		return err
	}
}

// python runs code that the model wrote, outside the sandbox: evaluate only models that you would let do that.
func python(statements string) judge {
	return func(o outcome) error {
		ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
		defer cancel()
		command := exec.CommandContext(ctx, "python3", "-c", statements)
		command.Dir = o.dir
		if out, err := command.CombinedOutput(); err != nil {
			lines := strings.Split(strings.TrimSpace(string(out)), "\n")
			return fmt.Errorf("%w: %s", err, lines[len(lines)-1])
		}
		return nil
	}
}

func both(first, second judge) judge {
	return func(o outcome) error { return errors.Join(first(o), second(o)) }
}
