package launcher

import (
	"context"
	"slices"
	"time"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/launcher/snippets"
	"ax/internal/suggest"
	"ax/tools"
)

type snippetArgs struct {
	Action  string  `json:"action" enum:"get,list,save,remove" default:"get"`
	Name    string  `json:"name,omitempty"`
	Text    string  `json:"text,omitempty" doc:"to save; {date} and {time} are filled in when it is used"`
	Keyword *string `json:"keyword,omitempty" doc:"to save: what expands to the text as the user types, such as ;sig"`
}

type snippetResult struct {
	Text     string             `json:"text"`
	Snippets []snippets.Snippet `json:"snippets"`
}

// snippetTool is dangerous whatever it does: snippets hold addresses and account numbers, and are typed into other programs.
func (s Session) snippetTool() *tools.Tool {
	tool := tools.New(spec("snippet", tools.Dangerous, "Get, list, save or remove the user's text snippets."), s.useSnippets)
	tool.Subject = func(args value.Map) string {
		action, _ := args.Get("action").(string)
		return action
	}
	return tool
}

func (s Session) useSnippets(_ context.Context, call *tools.Call, args snippetArgs) (*snippetResult, error) {
	db, err := s.Store()
	if err != nil {
		return nil, err
	}
	all, err := db.Snippets()
	if err != nil || args.Action == "list" {
		return &snippetResult{Snippets: all}, err
	}
	names := make([]string, len(all))
	for i := range all {
		names[i] = all[i].Name
	}
	snippet := snippets.Snippet{Name: snippets.CleanName(args.Name)}
	if at := slices.Index(names, snippet.Name); at >= 0 {
		snippet = all[at]
	} else if args.Action != "save" {
		return nil, failure.New(failure.Input, "no snippet is called %q%s", args.Name, suggest.Hint(args.Name, names))
	}
	if args.Action != "get" {
		err = call.Touch()
	}
	switch {
	case err != nil:
	case args.Action == "remove":
		err = db.RemoveSnippet(snippet.Name)
	case args.Action == "save":
		if snippet.Text = args.Text; args.Keyword != nil {
			snippet.Keyword = *args.Keyword
		}
		err = snippets.Save(db, snippet)
	}
	if err != nil {
		return nil, err
	}
	return &snippetResult{snippets.Fill(snippet.Text, time.Now()), []snippets.Snippet{snippet}}, nil
}
