package live

import (
	"strings"

	"gopkg.in/yaml.v3"

	"drive/engine/model"
)

// nameCalls is for steps that name a call by the id that the model made up, which "take" prints.
// A scenario cannot count on that id, so they get it from the "take".
func nameCalls(entries []*entry) {
	takes := map[string]*entry{}
	for _, e := range entries {
		rewrite(e.node, nil, func(keys []string, text string) string {
			if take := takes[text]; take != nil && is(keys[len(keys)-1], "call", "waitForCancel", "expectTool") {
				return "${{ " + take.nameCall() + ".id }}"
			}
			return text
		})
		if strings.HasPrefix(e.took, model.MadeUpID) {
			takes[e.took] = e
		}
	}
}

// nameCall gives a "take" an "as", unless it has one, and returns that.
func (e *entry) nameCall() string {
	options := field(e.node, "take")
	if as := field(options, "as"); as != nil {
		return as.Value
	}
	switch {
	case options == nil:
		options = flow()
		e.node = step("take", options)
	case options.Kind != yaml.MappingNode:
		call := options
		if options = flow(); call.Tag != "!!null" {
			set(options, "call", tidy(call))
		}
		set(e.node, "take", options)
	}
	name := "call" + strings.TrimPrefix(e.took, model.MadeUpID)
	set(options, "as", word(name))
	return name
}
