package render

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
)

// WritePNG saves a picture without loss, and makes its folder.
func WritePNG(path string, img *image.RGBA) error {
	var encoded bytes.Buffer
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	if err := encoder.Encode(&encoded, withPalette(img)); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, encoded.Bytes(), 0o666)
}

// withPalette gives the same pixels in the form that encodes several times faster,
// or img itself if it has too many colours.
func withPalette(img *image.RGBA) image.Image {
	const maxColors = 256
	paletted := image.NewPaletted(img.Rect, nil)
	indexes := make(map[uint32]uint8, maxColors)
	for y := range img.Rect.Dy() {
		from, to := img.Pix[y*img.Stride:][:4*img.Rect.Dx()], paletted.Pix[y*paletted.Stride:][:img.Rect.Dx()]
		// On a screen, most lines of pixels repeat the one above.
		if y > 0 && bytes.HasPrefix(img.Pix[(y-1)*img.Stride:], from) {
			copy(to, paletted.Pix[(y-1)*paletted.Stride:])
			continue
		}
		var previous uint32
		var index uint8
		for x := range to {
			rgba := from[4*x : 4*x+4]
			if pixel := binary.LittleEndian.Uint32(rgba); x == 0 || pixel != previous {
				var known bool
				if index, known = indexes[pixel]; !known {
					if len(indexes) == maxColors {
						return img
					}
					index = uint8(len(indexes))
					indexes[pixel] = index
					paletted.Palette = append(paletted.Palette, color.RGBA{R: rgba[0], G: rgba[1], B: rgba[2], A: rgba[3]})
				}
				previous = pixel
			}
			to[x] = index
		}
	}
	return paletted
}
