package cli

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/app"
	"ax/internal/memory"
	"ax/ui/term"
)

func (c *cli) memory() *cobra.Command {
	command := c.memoryList("memory", "List, add and delete the notes that agents recall")
	command.AddCommand(c.memoryList("list", "List this workspace's notes and the global ones"), c.memoryAdd(), c.memoryDelete(), c.memoryClear())
	return command
}

// reachFlags adds --global and --all, and returns what they chose.
func reachFlags(command *cobra.Command, usual memory.Reach) func() memory.Reach {
	global := command.Flags().Bool("global", false, "only the global notes")
	all := command.Flags().Bool("all", false, "the notes of every workspace, and the global ones")
	command.MarkFlagsMutuallyExclusive("global", "all")
	return func() memory.Reach {
		switch {
		case *global:
			return memory.Global
		case *all:
			return memory.Everywhere
		}
		return usual
	}
}

func (c *cli) memoryList(use, short string) *cobra.Command {
	command := &cobra.Command{Use: use, Short: short, Args: needs(0, 0)}
	reach := reachFlags(command, memory.Visible)
	command.RunE = func(*cobra.Command, []string) error {
		notes, err := c.app.Memory(c.workspace).List(reach())
		if err != nil {
			return err
		}
		if len(notes) == 0 {
			return c.printLine(notes, "No notes.")
		}
		return c.print(notes, func(out io.Writer, style term.Style) {
			for _, note := range notes {
				about := note.Kind + "  " + note.Saved.Format(time.DateOnly)
				if note.Workspace == "" {
					about += "  global"
				} else if reach() == memory.Everywhere {
					about += "  " + note.Workspace
				}
				if len(note.Tasks) > 0 {
					about += "  for: " + value.Shorten(strings.Join(strings.Fields(note.Tasks[len(note.Tasks)-1]), " "), 50)
				}
				fmt.Fprintf(out, "%-4d %s\n     %s\n", note.ID, strings.ReplaceAll(term.Safe(note.Text), "\n", "\n     "), style.Paint(term.Dim, term.Safe(about)))
			}
		})
	}
	return command
}

func (c *cli) memoryAdd() *cobra.Command {
	command := &cobra.Command{Use: "add TEXT", Short: "Keep a note", Args: needs(1, unlimited)}
	kind := command.Flags().String("kind", memory.Fact, "fact, lesson or feedback")
	task := command.Flags().String("task", "", "recall it on tasks like this `text`")
	global := command.Flags().Bool("global", false, "for every workspace")
	command.RunE = func(_ *cobra.Command, args []string) error {
		return c.noteSaved(c.app.Memory(c.workspace).Save(memory.Note{Kind: *kind, Text: c.app.Masked(strings.Join(args, " ")), Tasks: []string{c.app.Masked(*task)}}, *global))
	}
	return command
}

func (c *cli) memoryDelete() *cobra.Command {
	return &cobra.Command{
		Use: "delete ID...", Short: "Delete notes", Args: needs(1, unlimited),
		RunE: func(_ *cobra.Command, args []string) (err error) {
			ids := make([]int, len(args))
			for i, arg := range args {
				if ids[i], err = strconv.Atoi(arg); err != nil {
					return app.Invalid(fmt.Errorf("%q is not a note's number: ax memory lists them", arg))
				}
			}
			return c.notesDeleted(len(ids), c.app.Memory(c.workspace).Forget(memory.Everywhere, ids...))
		},
	}
}

func (c *cli) memoryClear() *cobra.Command {
	command := &cobra.Command{Use: "clear", Short: "Delete all of this workspace's notes", Args: needs(0, 0)}
	reach := reachFlags(command, memory.Own)
	command.RunE = func(*cobra.Command, []string) error { return c.notesDeleted(c.app.Memory(c.workspace).Clear(reach())) }
	return command
}

func (c *cli) feedback() *cobra.Command {
	command := &cobra.Command{
		Use: "feedback RUN TEXT", Short: "Tell agents what to do better on tasks like this run's", Args: needs(2, unlimited), ValidArgsFunction: c.completeRun,
	}
	global := command.Flags().Bool("global", false, "for every workspace")
	command.RunE = c.onRun(func(id string, text []string) error {
		return c.noteSaved(c.app.Feedback(id, strings.Join(text, " "), *global))
	})
	return command
}

func (c *cli) noteSaved(note memory.Note, err error) error {
	if err != nil {
		return refusedNote(err)
	}
	return c.printLine(note, fmt.Sprintf("Saved as note %d.", note.ID))
}

func (c *cli) notesDeleted(count int, err error) error {
	if err != nil {
		return refusedNote(err)
	}
	return c.printLine(value.MapOf("deleted", count), "Deleted "+term.Count(count, "note")+".")
}

// refusedNote tells the memory's refusals, which are the user's to mend, from faults of the database.
func refusedNote(err error) error {
	if _, refused := errors.AsType[*failure.Error](err); refused {
		return app.Invalid(err)
	}
	return err
}
