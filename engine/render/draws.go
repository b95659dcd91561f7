package render

import "github.com/rivo/uniseg"

// Draws reports whether some font has the character.
func (r *Renderer) Draws(character string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.fonts.glyph(glyphKey{text: character, cells: uniseg.StringWidth(character)}) != nil
}
