package opencode

import (
	"path/filepath"
	"slices"
	"strings"
)

// merge lays a copy of over on base: maps are merged, all else replaces.
func merge(base, over object) {
	for key, value := range over {
		switch value := value.(type) {
		case object:
			inner, isMap := base[key].(object)
			if !isMap {
				inner = object{}
			}
			merge(inner, value)
			base[key] = inner
		case []any:
			base[key] = slices.Clone(value)
		default:
			base[key] = value
		}
	}
}

// yield takes from own what over sets, so that over shows through from a file that ranks lower.
// A map is merged instead: OpenCode may take a map whole from the file that ranks highest.
func yield(own, over object) {
	for key, value := range over {
		_, ownIsMap := own[key].(object)
		if _, overIsMap := value.(object); ownIsMap && overIsMap {
			merge(own, object{key: value})
		} else {
			delete(own, key)
		}
	}
}

// anchorPlugins makes "./" in a list of plugins mean the project, not the folder of the settings file.
func anchorPlugins(settings object, project string) object {
	anchored := object{}
	merge(anchored, settings)
	for _, key := range []string{"plugins", "plugin"} {
		list, _ := anchored[key].([]any)
		for i, entry := range list {
			if name, isText := entry.(string); isText && strings.HasPrefix(name, "./") {
				list[i] = filepath.Join(project, name)
			}
		}
	}
	return anchored
}
