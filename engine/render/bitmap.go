package render

import (
	"encoding/binary"
	"image"
	"image/png"
	"io"

	"golang.org/x/image/draw"
	"golang.org/x/image/font/sfnt"
)

// maxBitmapSide is the most that the one-byte sizes of a CBDT glyph can describe.
const maxBitmapSide = 255

// bitmapStrike is one size of the colour pictures in a font's CBLC and CBDT tables,
// which sfnt does not read. It knows the layout that Noto Color Emoji uses: index
// format 1 and image format 17.
type bitmapStrike struct {
	file io.ReaderAt
	// pictures is the offset of CBDT, and ranges that of the list of glyph ranges in CBLC.
	pictures, ranges int64
	rangeCount       int64
}

// readAt fills a struct of fixed size from a font file.
func readAt[T any](file io.ReaderAt, offset int64) (value T, ok bool) {
	err := binary.Read(io.NewSectionReader(file, offset, int64(binary.Size(value))), binary.BigEndian, &value)
	return value, err == nil
}

// findBitmapStrike gives a font's first strike, or nil if it has none.
func findBitmapStrike(file io.ReaderAt) *bitmapStrike {
	const fontHeaderSize, tableRecordSize, locationHeaderSize = 12, 16, 8
	tableCount, _ := readAt[uint16](file, 4)
	tables := map[string]int64{}
	for i := range int64(tableCount) {
		if record, ok := readAt[struct {
			Tag       [4]byte
			_, Offset uint32
		}](file, fontHeaderSize+i*tableRecordSize); ok {
			tables[string(record.Tag[:])] = int64(record.Offset)
		}
	}
	locations, pictures := tables["CBLC"], tables["CBDT"]
	size, ok := readAt[struct{ Ranges, _, RangeCount uint32 }](file, locations+locationHeaderSize)
	if locations == 0 || pictures == 0 || !ok {
		return nil
	}
	return &bitmapStrike{file, pictures, locations + int64(size.Ranges), int64(size.RangeCount)}
}

// glyph gives a picture scaled to fit its cells, or nil.
func (s *bitmapStrike) glyph(index sfnt.GlyphIndex, cells int) image.Image {
	const metricsSize, lengthSize = 5, 4
	offset, found := s.locate(index)
	length, ok := readAt[uint32](s.file, offset+metricsSize)
	if !found || !ok {
		return nil
	}
	encoded := func() io.Reader { return io.NewSectionReader(s.file, offset+metricsSize+lengthSize, int64(length)) }
	if size, err := png.DecodeConfig(encoded()); err != nil || max(size.Width, size.Height) > maxBitmapSide {
		return nil
	}
	picture, err := png.Decode(encoded())
	if err != nil {
		return nil
	}
	width := cells * CellWidth
	height := min(CellHeight, width*picture.Bounds().Dy()/picture.Bounds().Dx())
	scaled := image.NewRGBA(image.Rect(0, 0, width, height).Add(image.Pt(0, (CellHeight-height)/2)))
	draw.CatmullRom.Scale(scaled, scaled.Rect, picture, picture.Bounds(), draw.Src, nil)
	return scaled
}

// locate gives the offset of a glyph's record in the file.
func (s *bitmapStrike) locate(index sfnt.GlyphIndex) (offset int64, found bool) {
	const rangeSize, indexHeaderSize, offsetSize = 8, 8, 4
	for i := range s.rangeCount {
		glyphs, ok := readAt[struct {
			First, Last sfnt.GlyphIndex
			Index       uint32
		}](s.file, s.ranges+i*rangeSize)
		if !ok {
			break
		}
		if index < glyphs.First || index > glyphs.Last {
			continue
		}
		table := s.ranges + int64(glyphs.Index)
		header, _ := readAt[struct {
			IndexFormat, ImageFormat uint16
			Pictures                 uint32
		}](s.file, table)
		extent, _ := readAt[struct{ Start, End uint32 }](s.file, table+indexHeaderSize+int64(index-glyphs.First)*offsetSize)
		return s.pictures + int64(header.Pictures) + int64(extent.Start),
			header.IndexFormat == 1 && header.ImageFormat == 17 && extent.Start < extent.End
	}
	return 0, false
}
