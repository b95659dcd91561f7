package scenario

import (
	"testing"

	"gopkg.in/yaml.v3"
)

func TestStandaloneFillsInOnlyWhatEnclosesIt(t *testing.T) {
	s := mustLoad(t, `vars: {outer: kept}
steps:
  - pipeline:
      items: [a]
      steps:
        - include: {file: b.yaml, vars: {n: 7, code: "007", list: [a, {b: "$${{ outer }}"}]}}
-- b.yaml --
- report
- submit: ${{ index }} ${{ code }} ${{ outer }} $${{ n }} ${{ env.TOKEN }}
  timeout: 2s
- submit: ${{ list.1.b }}
- submit: all ${{ list }}
- queue: {toolCall: {name: x, input: {n: "${{ n }}", code: "${{ code }}", "${{ list.0 }}": "${{ list }}", plain: 1.10}}}
- pipeline: {items: ["${{ n }}"], steps: [{submit: "${{ item }} ${{ index }}"}]}
`)
	scope := s.Values.With("index", 3)
	include := resolve[pipelineOptions](t, s.Steps[0], scope).Steps[0]
	var got []string
	for _, step := range resolve[includeOptions](t, include, scope).File.Steps {
		n := step.Standalone(scope)
		n.Style |= yaml.FlowStyle
		text, err := yaml.Marshal(n)
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, string(text))
	}
	equal(t, got, []string{
		`"report"` + "\n",
		`{"submit": "3 007 ${{ outer }} $${{ n }} ${{ env.TOKEN }}", "timeout": "2s"}` + "\n",
		`{"submit": "$${{ outer }}"}` + "\n",
		`{"submit": "all [\"a\",{\"b\":\"$${{ outer }}\"}]"}` + "\n",
		`{"queue": {"toolCall": {"name": "x", "input": {"n": 7, "code": "007", "a": ["a", {"b": "$${{ outer }}"}], "plain": 1.10}}}}` + "\n",
		`{"pipeline": {"items": [7], "steps": [{"submit": "${{ item }} ${{ index }}"}]}}` + "\n",
	})
}
