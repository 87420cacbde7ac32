package workflow

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/unicode"

	"ax/internal/llm"
	"ax/internal/memory"
	"ax/tools"
)

// guidesWith has no database, so opening one panics.
func guidesWith(t testing.TB, files map[string]string) Guides {
	g := Guides{Home: t.TempDir(), Workspace: t.TempDir()}
	g.Memory = memory.Memory{Home: g.Home, Workspace: g.Workspace}
	for name, content := range files {
		if err := (&tools.Call{Dir: g.Workspace}).AppendFile(name, []byte(content)); err != nil {
			t.Fatal(err)
		}
	}
	return g
}

func (g Guides) gathered(t testing.TB, dir, task string) *agentContextResult {
	result, err := g.gather(t.Context(), &tools.Call{Dir: filepath.Join(g.Workspace, dir)}, agentContextArgs{task})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestInstructionsInAnyEncodingAndSize(t *testing.T) {
	const rule = "금액은 항상 원 단위로 적습니다."
	cp949, _ := korean.EUCKR.NewEncoder().String(rule + "\r\n")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(rule)
	g := guidesWith(t, map[string]string{"AGENTS.md": strings.Repeat("긴 규칙입니다.\n", 5000), "a/AGENTS.md": cp949, "a/b/AGENTS.md": utf16})
	got := g.gathered(t, "a/b", "").Instructions
	if strings.Count(got, rule) != 2 || !strings.Contains(got, "[Cut here") || llm.EstimateTokens(got) > mostInstructionTokens+200 {
		t.Errorf("%d tokens, ending in %q", llm.EstimateTokens(got), got[max(0, len(got)-400):])
	}
}

func TestLinksStayInTheWorkspace(t *testing.T) {
	g := guidesWith(t, map[string]string{"CLAUDE.md": "shared rules", "a/x": "", ".agents/skills/s/SKILL.md": "body"})
	outside := filepath.Join(t.TempDir(), "private")
	if err := os.WriteFile(outside, []byte("private"), 0o600); err != nil {
		t.Fatal(err)
	}
	for link, target := range map[string]string{"AGENTS.md": "CLAUDE.md", "a/AGENTS.md": outside, ".agents/skills/s/more.md": outside} {
		link = filepath.Join(g.Workspace, link)
		_ = os.Symlink(target, link) // not every user of Windows may make one
		if _, err := os.Lstat(link); err != nil {
			t.Skip(err)
		}
	}
	if got := g.gathered(t, "a", "").Instructions; !strings.HasSuffix(got, "AGENTS.md:\nshared rules") {
		t.Errorf("instructions: %q", got)
	}
	if result, err := g.loadSkill(t.Context(), &tools.Call{Dir: g.Workspace}, skillLoadArgs{"s", "more.md"}); err == nil {
		t.Errorf("skill_load gave %q", result.Text)
	}
}

func TestManySkillsListTheNearest(t *testing.T) {
	files := map[string]string{".claude/skills/zz/SKILL.md": "---\ndescription: Build pptx decks\n---\nbody"}
	for i := range 2 * mostSkillsListed {
		files[fmt.Sprintf(".claude/skills/s%d/SKILL.md", i)] = "# Something else"
	}
	if skills := guidesWith(t, files).gathered(t, "", "발표 자료를 만들어줘").Skills; len(skills) != mostSkillsListed || skills[0].Name != "zz" {
		t.Errorf("skills: %+v", skills)
	}
}

func BenchmarkAgentContextWithNothing(b *testing.B) {
	g := guidesWith(b, nil)
	for b.Loop() {
		g.gathered(b, "", "task")
	}
}
