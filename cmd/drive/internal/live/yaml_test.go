package live

import (
	"flag"
	"reflect"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"
	"pgregory.net/rapid"

	"drive/scenario"
	"drive/steps"
)

// awkward is text that is rich in what YAML and ${{ }} give a meaning to.
var awkward = rapid.Custom(func(t *rapid.T) string {
	piece := rapid.OneOf(rapid.StringN(0, 2, -1), rapid.SampledFrom([]string{
		"a", "Word", " ", " ", "\n", "\n", "\t", "\r", ": ", " #", "# ", "- ", "? ", "?", ",", "'", `"`, `\`, "{", "}", "[", "]", "|", ">", "&", "*", "!", "%", "@", "`",
		"${{", "$", "}}", "---", "...", "null", "true", "no", "007", "1.10", "~", "<<", "=", "“", "”", "é", "😀", "\ue000", "\ue00065\ue000", `\U0001F600`, "\u00a0", "\u2028", "\ufeff", "\u0085", "\x1b",
	}))
	return strings.Join(rapid.SliceOfN(piece, 1, 7).Draw(t, "pieces"), "")
}).Filter(func(text string) bool { return strings.TrimSpace(text) != "" })

func TestWrittenTextLoadsAsItWas(t *testing.T) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		_ = seed.Value.Set("1")
	}
	rapid.Check(t, func(t *rapid.T) {
		text := awkward.Draw(t, "text")
		// A step that was sent is parsed and written again.
		sent := parse(encode(step("paste", literal(text))))
		list := &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{
			step("submit", literal(text)), step("click", flow("text", literal(text), "nth", number(2))), clone(sent),
		}}
		document := mapping("project", mapping("files", mapping("a.txt", literal(text))), "steps", list)
		rewrite(document, nil, func(_ []string, text string) string { return text })
		written := encode(document)
		plans, err := steps.Language().PlansOf("saved.yaml", written, scenario.Inputs{})
		if err != nil {
			t.Fatalf("%v\n%s", err, written)
		}
		got := []string{*plans[0].Header.Project.Files["a.txt"].Text}
		for _, step := range plans[0].Steps {
			got = append(got, reflect.ValueOf(step.Known()).FieldByName("Text").String())
		}
		for _, loaded := range got {
			if loaded != text {
				t.Fatalf("loaded %q from\n%s", loaded, written)
			}
		}
	})
}

func TestEmojiAreWrittenAsTheyAre(t *testing.T) {
	const sent = "- submit: Ship it 🚀 # 🎉\n- paste: |\n    👍🏽\n    𠮷\n"
	if written := string(encode(parse([]byte(sent)))); written != sent {
		t.Errorf("got:\n%s", written)
	}
}
