package engine

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"drive/engine/cast"
	"drive/engine/terminal"
	"drive/engine/video"
)

// keptOf keeps a recording of these events, a tenth of a second apart. It gives the file, and all its screens and keys.
func keptOf(t *testing.T, secret string, code cast.Code, data []string) (file, seen string) {
	t.Helper()
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	path := filepath.Join(t.TempDir(), "kept")
	w, err := cast.Create(path+".raw", cast.NewHeader(terminal.Size{Cols: 30, Rows: 3}, terminal.Dark))
	check(err)
	for i, each := range data {
		w.Put(cast.Event{At: time.Duration(i) * 100 * time.Millisecond, Code: code, Data: each})
	}
	check(w.Close())
	raw := tape{path: w.Path(), Extent: w.Extent()}
	raw.Length = time.Minute
	check(raw.keep(path, newVeil([]string{secret}), nil, video.Options{}))
	content, err := os.ReadFile(path)
	check(err)
	_, err = tape{path: path, Extent: cast.Extent{Bytes: int64(len(content))}}.replay(
		func(_ time.Duration, screen *terminal.Screen) { seen += screen.String() + "\n" },
		func(event cast.Event) { seen += event.Data })
	check(err)
	return string(content), seen
}

func TestKeptRecordingHasNoSecret(t *testing.T) {
	const secret = "QWXZ-JKVY-ZXWQ-YVKJ"
	letters := strings.Split(secret, "")
	for name, output := range map[string][]string{
		"whole":              {secret},
		"letter by letter":   letters,
		"styled":             {strings.Join(letters, "\x1b[1m\x1b[m")},
		"wrapped":            append([]string{"\x1b[28G"}, letters...),
		"erased from behind": append([]string{secret}, slices.Repeat([]string{"\b \b"}, len(secret))...),
		"covered":            {secret, "\x1b[9Gdialog box"},
		"cut short":          {secret[:12] + "…"},
		"scrolled away":      {"\x1b[25G" + secret, "\r\n\n", "ok"},
		"backwards":          {"\x1b[9G" + secret[4:7], secret[7:], "\x1b[5G" + secret[:4]},
		"out of sight":       {"\x1b]0;" + secret + "\a\x1b]52;c;" + base64.StdEncoding.EncodeToString([]byte(secret)) + "\a\x1b[8m" + secret[:5]},
	} {
		file, seen := keptOf(t, secret, cast.Output, append([]string{"ok: "}, output...))
		if strings.ContainsAny(seen, "QWXZVY") || strings.ContainsAny(file, "QWXZVY") || !strings.Contains(seen, "ok:") {
			t.Errorf("%s:\n%s\n%s", name, seen, file)
		}
	}
	if _, seen := keptOf(t, "aB 9", cast.Key, strings.Fields("x a shift+b space 9 enter a")); seen != "x****entera" {
		t.Errorf("the keys are %s", seen)
	}
	if _, seen := keptOf(t, "pass 日本", cast.Output, []string{"a pass 日本 b\r\npassing"}); !strings.Contains(seen, "a **** **** b\npassing") {
		t.Errorf("other text is hidden too:\n%s", seen)
	}
}
