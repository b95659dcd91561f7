package scenario

import (
	"cmp"
	"regexp"
	"slices"
)

// themes are those that OpenCode has by itself.
var themes = []string{
	"aura", "ayu", "carbonfox", "catppuccin", "catppuccin-frappe", "catppuccin-macchiato", "cobalt2", "cursor", "dracula", "everforest",
	"flexoki", "github", "gruvbox", "kanagawa", "lucent-orng", "material", "matrix", "mercury", "monokai", "nightowl", "nord", "one-dark",
	"opencode", "orng", "osaka-jade", "palenight", "rosepine", "solarized", "synthwave84", "system", "tokyonight", "vercel", "vesper", "zenburn",
}

const themeExample = "\n  tuiConfig: {theme: {name: nord}}"

// checkTheme refuses a theme that OpenCode would pass over in silence, which leaves a golden of the default one.
func (b *binder) checkTheme(header *value, h Header) {
	setting := func(key string) *node {
		if field := header.field(key); field != nil && field.field("theme") != nil {
			return field.field("theme").node
		}
		return nil
	}
	if misplaced := setting("config"); misplaced != nil {
		b.addf(misplaced.pos, `a theme has no effect under "config". Choose it like this:%s`, themeExample)
	}
	name := setting("tuiConfig")
	if name != nil && name.kind == mapNode {
		name = name.child("name")
	}
	if name != nil && !name.unknown() && name.isScalar() && !slices.Contains(themes, name.text) && !h.mayBringThemes() {
		b.addf(name.pos, "there is no theme called %q.%s", name.text, cmp.Or(Suggest(name.text, themes),
			` For your own, put its file in .config/opencode/themes under "home".`+"\nOpenCode's are "+listing(themes, "and")+"."))
	}
}

var themeSource = regexp.MustCompile(`theme|plugin|\.jsonc?$`)

// mayBringThemes reports whether the scenario has anything that could add a theme.
func (h Header) mayBringThemes() bool {
	for _, files := range []map[LocalPath]File{h.Project.Files, h.Home.Files} {
		for name, file := range files {
			if file.From != "" || themeSource.MatchString(string(name)) {
				return true
			}
		}
	}
	return h.Project.From != "" || h.Home.From != "" ||
		h.Config["plugin"] != nil || h.Config["plugins"] != nil || h.TUIConfig["plugin"] != nil || h.TUIConfig["plugins"] != nil
}
