package workflow

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"ax/internal/memory/words"
	"ax/tools"
)

const (
	toolSearch     = "tool_search"
	mostToolsFound = 5
)

type toolSearchArgs struct {
	Query string `json:"query" doc:"What you need to do, or a group: files, documents, data, code, system, workflow"`
}

type toolSearchResult struct {
	Tools []string `json:"tools" doc:"The names to offer from now on"`
	Text  string   `json:"text"`
}

// SearchTool is tool_search. It reads registry only when called, so that may be filled in later.
func SearchTool(registry tools.Registry) *tools.Tool {
	return tools.New(tools.Spec{
		Name: toolSearch, Bucket: "workflow", Effect: tools.Read, Description: "Find and load more tools.",
	}, func(_ context.Context, _ *tools.Call, args toolSearchArgs) (*toolSearchResult, error) {
		// A model has no conversation's handle to give to condense.
		all := slices.DeleteFunc(registry.Sorted(), func(t *tools.Tool) bool {
			return t.Bucket == "engine" || t.Name == toolSearch || t.Name == "condense"
		})
		found := namedTools(all, args.Query)
		var unlisted error
		if len(found) == 0 { // only now are MCP servers worth starting
			var more []*tools.Tool
			more, unlisted = registry.All()
			all = append(all, more[len(registry.Sorted()):]...)
			if found = namedTools(all, args.Query); len(found) == 0 {
				found = nearestTools(all, args.Query)
			}
		}
		result := &toolSearchResult{}
		for _, tool := range found {
			result.Tools = append(result.Tools, tool.Name)
		}
		// The descriptions come with the tools themselves.
		if result.Text = "You can now call: " + strings.Join(result.Tools, ", "); len(found) == 0 {
			var buckets []string
			for _, tool := range all {
				buckets = append(buckets, tool.Bucket)
			}
			result.Text = "No tool matches. Try other words, or a group: " + strings.Join(slices.Compact(buckets), ", ")
		}
		if unlisted != nil {
			result.Text += "\nNot searched: " + unlisted.Error()
		}
		return result, nil
	})
}

var koreanBuckets = map[string]string{
	"파일": "files", "문서": "documents", "데이터": "data", "코드": "code", "시스템": "system", "워크플로": "workflow", "워크플로우": "workflow", "런처": "launcher",
}

// namedTools answers a query that is nothing but names, of tools or of buckets.
func namedTools(all []*tools.Tool, query string) (found []*tools.Tool) {
	var named []*tools.Tool
	buckets := 0
	for name := range strings.FieldsSeq(strings.ReplaceAll(strings.ToLower(query), ",", " ")) {
		if slices.Contains([]string{"tool", "tools", "bucket", "group", "도구"}, name) {
			continue
		}
		name, named = cmp.Or(koreanBuckets[name], name), nil
		for _, tool := range all {
			if strings.EqualFold(tool.Name, name) || strings.EqualFold(tool.Bucket, name) || tool.Bucket == name+"s" {
				named = append(named, tool)
			}
		}
		if len(named) > 1 {
			buckets++
		}
		if len(named) == 0 || buckets > 1 { // "data file" asks for a tool, not for two buckets
			return nil
		}
		found = append(found, slices.DeleteFunc(named, func(t *tools.Tool) bool { return slices.Contains(found, t) })...)
	}
	return found
}

// nearestTools ranks by the words in common, counting for more those that are rare or in a tool's name.
func nearestTools(all []*tools.Tool, query string) []*tools.Tool {
	inName, inText := make([][]string, len(all)), make([][]string, len(all))
	for i, tool := range all {
		inName[i], inText[i] = words.Stems(tool.Name), words.Stems(tool.Name+" "+tool.Bucket+" "+tool.Description)
	}
	scores, top := map[*tools.Tool]float64{}, 0.0
	for _, stem := range slices.Compact(slices.Sorted(slices.Values(words.Stems(query + " " + inEnglish(query))))) {
		var having []int
		for i := range all {
			if slices.Contains(inText[i], stem) {
				having = append(having, i)
			}
		}
		for _, i := range having {
			weight := math.Log(1 + float64(len(all))/float64(len(having)))
			if slices.Contains(inName[i], stem) {
				weight *= 2
			}
			scores[all[i]] += weight
			top = max(top, scores[all[i]])
		}
	}
	found := slices.DeleteFunc(slices.Clone(all), func(t *tools.Tool) bool { return scores[t] <= top*0.4 })
	slices.SortStableFunc(found, func(a, b *tools.Tool) int { return cmp.Compare(scores[b], scores[a]) })
	return found[:min(len(found), mostToolsFound)]
}
