package render

import (
	"errors"
	"fmt"
	"image"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"unicode"

	"codeberg.org/go-fonts/dejavu/dejavusans"
	"codeberg.org/go-fonts/dejavu/dejavusansmono"
	"codeberg.org/go-fonts/dejavu/dejavusansmonobold"
	"codeberg.org/go-fonts/dejavu/dejavusansmonoboldoblique"
	"codeberg.org/go-fonts/dejavu/dejavusansmonooblique"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/text/unicode/norm"
)

// installedFontNames start the file names of CJK, emoji and symbol fonts, best first.
var installedFontNames = []string{
	"NotoColorEmoji", "NotoEmoji",
	"NotoSansMonoCJK", "NotoSansCJK-Regular", "NotoSansCJK", "SourceHanSans", "wqy-", "DroidSansFallback",
	"PingFang", "Hiragino Sans GB", "AppleSDGothicNeo", "Arial Unicode",
	"NotoSansSymbols", "Symbola", "Apple Symbols",
}

// lookalikes stand in for symbols of OpenCode that DejaVu lacks.
var lookalikes = strings.NewReplacer("⏺", "●", "⦿", "◉", "⬥", "◆", "⬩", "⋄", "⬪", "♦")

// typeface is one font. Only the glyphs that are drawn are read from its file.
type typeface struct {
	font         *sfnt.Font
	bold, italic bool
	// bitmaps is nil unless the font holds colour pictures in place of outlines.
	bitmaps *bitmapStrike
}

// lazyTypeface gives nil for a font that cannot be used.
type lazyTypeface func() *typeface

// fontSet is every font in which a character is looked for. It serves one caller at a time.
type fontSet struct {
	named     []*typeface
	builtIn   []lazyTypeface
	installed func() []lazyTypeface
	buffer    sfnt.Buffer
}

func newFontSet(files []string) (*fontSet, error) {
	set := &fontSet{
		builtIn: []lazyTypeface{
			embedded(dejavusansmonoboldoblique.TTF, typeface{bold: true, italic: true}),
			embedded(dejavusansmonobold.TTF, typeface{bold: true}),
			embedded(dejavusansmonooblique.TTF, typeface{italic: true}),
			embedded(dejavusansmono.TTF, typeface{}),
			embedded(dejavusans.TTF, typeface{}),
		},
		installed: sync.OnceValue(installedFonts),
	}
	for _, path := range files {
		face, err := openTypeface(path)
		if err != nil {
			return nil, err
		}
		set.named = append(set.named, face)
	}
	return set, nil
}

func embedded(data []byte, face typeface) lazyTypeface {
	return sync.OnceValue(func() *typeface {
		var err error
		if face.font, err = sfnt.Parse(data); err != nil {
			return nil
		}
		return &face
	})
}

// openTypeface opens a font, or the first of a collection. The file stays open.
func openTypeface(path string) (*typeface, error) {
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no font file %s; name a .ttf, .otf or .ttc file that exists", path)
	} else if err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("the font %s is not a file; name a .ttf, .otf or .ttc file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the font: %w", err)
	}
	if collection, err := sfnt.ParseCollectionReaderAt(file); err == nil {
		if font, err := collection.Font(0); err == nil {
			return &typeface{font: font, bitmaps: findBitmapStrike(file)}, nil
		}
	}
	file.Close()
	return nil, fmt.Errorf("%s is not a font that drive can read; name a TrueType or OpenType file (.ttf, .otf or .ttc)", path)
}

func installedFonts() []lazyTypeface {
	folders := []string{"/usr/share/fonts", "/usr/local/share/fonts", "/System/Library/Fonts", "/Library/Fonts"}
	if home, err := os.UserHomeDir(); err == nil {
		folders = append(folders, filepath.Join(home, ".local/share/fonts"), filepath.Join(home, ".fonts"), filepath.Join(home, "Library/Fonts"))
	}
	var paths []string
	for _, folder := range folders {
		// A folder that is absent or unreadable just has no fonts to offer.
		_ = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, _ error) error {
			paths = append(paths, path)
			return nil
		})
	}
	var faces []lazyTypeface
	for _, name := range installedFontNames {
		for _, path := range paths {
			if strings.HasPrefix(filepath.Base(path), name) && filepath.Ext(path) != "" {
				faces = append(faces, sync.OnceValue(func() *typeface {
					face, _ := openTypeface(path)
					return face
				}))
				break
			}
		}
	}
	return faces
}

// candidates yields fonts in the order of preference, opening each when it is reached.
// Wide characters prefer installed fonts, because DejaVu has only a few narrow emoji.
func (s *fontSet) candidates(key glyphKey) iter.Seq[*typeface] {
	groups := []func() []lazyTypeface{func() []lazyTypeface { return s.builtIn }, s.installed}
	if key.cells > 1 {
		groups[0], groups[1] = groups[1], groups[0]
	}
	return func(yield func(*typeface) bool) {
		for _, face := range s.named {
			if !yield(face) {
				return
			}
		}
		for _, group := range groups {
			for _, open := range group() {
				face := open()
				if face == nil || face.bold && !key.bold || face.italic && !key.italic {
					continue
				}
				if !yield(face) {
					return
				}
			}
		}
	}
}

// glyph draws a cluster's first character with its accents, or gives nil if no font has it.
func (s *fontSet) glyph(key glyphKey) image.Image {
	runes := []rune(lookalikes.Replace(norm.NFC.String(key.text)))
	for face := range s.candidates(key) {
		index, err := face.font.GlyphIndex(&s.buffer, runes[0])
		if err != nil || index == 0 {
			continue
		}
		if face.bitmaps != nil {
			if picture := face.bitmaps.glyph(index, key.cells); picture != nil {
				return picture
			}
		}
		base, ok := loadOutline(face, &s.buffer, index)
		if !ok {
			continue
		}
		outlines := []outline{base}
		for _, mark := range runes[1:] {
			if !unicode.In(mark, unicode.Mn, unicode.Me) || unicode.Is(unicode.Variation_Selector, mark) {
				continue
			}
			if index, err := face.font.GlyphIndex(&s.buffer, mark); err == nil && index != 0 {
				if accent, ok := loadOutline(face, &s.buffer, index); ok {
					outlines = append(outlines, accent.centred())
				}
			}
		}
		return rasterize(outlines, key.cells, key.bold && !face.bold, key.italic && !face.italic)
	}
	return nil
}
