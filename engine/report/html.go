package report

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/zlib"
	"crypto/sha256"
	_ "embed" // The page is part of the binary.
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"text/template"

	"drive/engine/events"
)

var (
	//go:embed page/page.html
	pageHTML string
	//go:embed page/page.css
	pageCSS string
	//go:embed page/screen.js
	screenJS string
	//go:embed page/scenario.js
	scenarioJS string
	//go:embed page/page.js
	pageJS string
)

// entry is what the page needs to list, search and lay out a scenario.
type entry struct {
	// Result lacks its events and earlier attempts.
	events.Result
	Remark string `json:"remark,omitempty"`
	Shots  []shot `json:"shots,omitempty"`
	Videos []link `json:"videos,omitempty"`
	// Detail is a detail as deflated JSON, which the page unpacks once it is looked at.
	Detail []byte `json:"detail"`
}

// detail is a whole result, in which each Screen is a key of Pictures.
type detail struct {
	Result   events.Result             `json:"result"`
	Pictures map[events.Screen]picture `json:"pictures"`
}

// link leads from the page to a file, for as long as the two are moved together.
type link struct {
	Name string `json:"name"`
	Href string `json:"href"`
}

func (h htmlFile) videos(r events.Result) (links []link) {
	page, _ := filepath.Abs(h.path)
	for _, artifact := range r.Artifacts {
		file, _ := filepath.Abs(artifact.Path)
		if relative, err := filepath.Rel(filepath.Dir(page), file); err == nil && artifact.Kind == events.Video {
			// After "./", no path can be read as a scheme or a host.
			links = append(links, link{filepath.Base(file), (&url.URL{Path: "./" + relative}).EscapedPath()})
		}
	}
	return links
}

// shot is a screenshot in the gallery.
type shot struct {
	Name    string              `json:"name"`
	Status  events.GoldenStatus `json:"status"`
	Picture events.Screen       `json:"picture"`
	Cols    int                 `json:"cols"`
	Rows    int                 `json:"rows"`
}

type htmlFile struct {
	*spool
	// packer is kept because a new one costs most of a megabyte.
	packer *zlib.Writer
}

// NewHTML writes one page that needs no other file and no network.
func NewHTML(path string) (Reporter, error) {
	s, err := newSpool(path)
	if err != nil {
		return nil, err
	}
	return htmlFile{s, zlib.NewWriter(nil)}, nil
}

func (h htmlFile) Add(r events.Result) error {
	album := newAlbum()
	d := detail{album.replaceScreens(r), album.pictures}
	var packed bytes.Buffer
	h.packer.Reset(&packed)
	if err := cmp.Or(json.NewEncoder(h.packer).Encode(d), h.packer.Close()); err != nil {
		return err
	}
	e := entry{Result: r, Remark: remark(r), Videos: h.videos(r), Detail: packed.Bytes()}
	e.Events, e.Earlier = nil, nil
	for _, event := range d.Result.Events {
		if golden := event.Golden; golden != nil && golden.Actual != "" {
			p := d.Pictures[golden.Actual]
			e.Shots = append(e.Shots, shot{golden.Name, golden.Status, golden.Actual, p.Cols, len(p.Rows)})
		}
	}
	// Marshal escapes every "<", so nothing can end the element that holds this.
	content, err := json.Marshal(e)
	if err != nil {
		return err
	}
	return h.add(r, content)
}

func (h htmlFile) Close(summary Summary) error {
	return h.publish(func(out *bufio.Writer) error {
		shapes, err := newShapeSheet()
		if err != nil {
			return err
		}
		run, err := json.Marshal(struct {
			header
			Shapes shapeSheet `json:"shapes"`
		}{newHeader(summary, h.counts), shapes})
		if err != nil {
			return err
		}
		script := screenJS + scenarioJS + pageJS
		page := template.Must(template.New("page").Parse(pageHTML))
		if err := page.Execute(out, map[string]string{
			"Style": pageCSS, "StyleHash": policyHash(pageCSS),
			"Script": script, "ScriptHash": policyHash(script),
			"Run": string(run),
		}); err != nil {
			return err
		}
		parts := h.sorted()
		slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(urgency[a.status], urgency[b.status]) })
		fmt.Fprint(out, `<script type="application/json" id="entries">[`)
		err = h.copyParts(out, parts, ",\n")
		fmt.Fprint(out, "]</script>\n")
		return err
	})
}

// urgency is the order of the page.
var urgency = map[events.Status]int{events.Failed: 0, events.Flaky: 1, events.Interrupted: 2, events.KnownFailure: 3, events.Passed: 4, events.Skipped: 5}

// policyHash is how a content security policy names the one text that it allows.
func policyHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}
