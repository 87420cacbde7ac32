package model_test

import (
	"fmt"
	"strings"
	"testing"

	"ax/dsl/value"
	"ax/internal/llm"
	"ax/internal/llm/llmtest"
	"ax/internal/model"
)

func TestKoreanRunStaysInItsWindow(t *testing.T) {
	const budget = llmtest.Window * 8 / 10
	const task = "거래처별 매출을 정리해줘"
	for _, scale := range []float64{0.7, 1, 2.5} { // the server's tokens for each one estimated
		counted := func(r llmtest.Request) int {
			tokens := llm.EstimateTokens(r.System) + llm.EstimateTokens(llm.JSON(r.Body.Get("tools")))
			for _, m := range r.Messages {
				tokens += 4 + llm.EstimateTokens(m.Text) + 12*len(m.Calls)
			}
			return int(scale * float64(tokens))
		}
		s := connect(t, "ollama", func(r llmtest.Request) llmtest.Reply {
			if counted(r) > llmtest.Window || !strings.HasPrefix(r.Messages[0].Text, task) {
				t.Errorf("a request has %d tokens, and begins with %.40q", counted(r), r.Messages[0].Text)
			}
			reply := llmtest.Calling("file_read", `{"path":"매출.csv"}`)
			reply.Input = counted(r)
			return reply
		})
		condense := model.NewCuts(s.objects, nil).CondenseTool()
		run := func(result any, err error) value.Map {
			if err != nil {
				t.Fatal(err)
			}
			return result.(value.Map)
		}
		args, condensings, promised := value.MapOf("say", task), 0, 0
		for turn := range 200 {
			reply := run(s.node.Run(t.Context(), s.call, value.Merge(args, value.MapOf("system", strings.Repeat("규칙 ", 500), "tools", []any{"file_read"}))))
			text := strings.Repeat(fmt.Sprintf("%d번 거래처의 매출은 지난달보다 늘었습니다. ", turn), 40)
			if actual := value.Field[int](reply, "tokens") - int(scale*float64(llm.EstimateTokens(text))); promised > 0 && (actual > promised*11/10 || actual < promised*9/10) {
				t.Errorf("scale %v: condense promised %d tokens, and the server counts %d", scale, promised, actual)
			}
			condensed := run(condense.Run(t.Context(), s.call, value.MapOf("conversation", reply.Get("conversation"), "budget", budget)))
			if promised = 0; condensed.Get("stage") != 0 {
				condensings, promised = condensings+1, value.Field[int](condensed, "tokens")
			}
			id := value.Field[[]any](reply, "calls")[0].(value.Map).Get("id")
			args = value.MapOf("conversation", condensed.Get("conversation"), "results", []any{value.MapOf("id", id, "text", text)})
		}
		if t.Logf("scale %v: %d condensings", scale, condensings); condensings == 0 || condensings > 200/5 {
			t.Errorf("scale %v: condensed %d times in 200 turns", scale, condensings)
		}
	}
}
