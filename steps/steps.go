// Package steps is the vocabulary of scenarios. Each step is one value, from
// which its validation, its JSON Schema and its documentation all come.
package steps

import (
	"sync"

	"drive/engine"
)

// Family is a group of steps, as the reference lists them.
type Family struct {
	Name  string
	Steps []engine.Step
}

// Families is the whole vocabulary.
func Families() []Family {
	return []Family{
		{"The model", []engine.Step{queue, reply, serve, release}},
		{"What the model was sent", []engine.Step{expectRequest, expectRequests, expectMessages}},
		{"The keyboard", []engine.Step{submit, typeText, paste, press}},
		{"The mouse and the window", []engine.Step{click, hover, focus, mouse, scroll, resize}},
		{"Waiting", []engine.Step{waitFor, waitForGone, expectAbsent, waitForIdle, waitForExit, sleep}},
		{"Goldens and videos", []engine.Step{screenshot, report, mark}},
		{"Tools", []engine.Step{take, progress, succeed, fail, waitForCancel, waitForJobs, holdCommand, expectTool, attach}},
		{"Files", []engine.Step{writeFile, expectFile}},
		{"The server and its TUIs", []engine.Step{server, openTui, useTui, closeTui, network, api}},
		{"Agents", []engine.Step{agent, pipeline}},
		{"Reuse", []engine.Step{include, repeat, ifAppears}},
	}
}

// All lists every step.
func All() []engine.Step {
	var all []engine.Step
	for _, family := range Families() {
		all = append(all, family.Steps...)
	}
	return all
}

// Language is the language of All.
var Language = sync.OnceValue(func() *engine.Language { return engine.NewLanguage(All()) })
