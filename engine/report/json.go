package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"time"

	"drive/engine/events"
)

// format rises when an older drive would misread a results file.
const format = 1

// header is what a results file says before its results.
type header struct {
	Format      int       `json:"format"`
	Drive       string    `json:"drive"`
	Started     time.Time `json:"started"`
	Duration    int64     `json:"durationMs"`
	Shard       string    `json:"shard,omitempty"`
	Interrupted bool      `json:"interrupted"`
	Counts      Counts    `json:"counts"`
}

func newHeader(summary Summary, counts Counts) header {
	return header{format, summary.Drive, summary.Started.UTC().Truncate(time.Millisecond), summary.Duration.Milliseconds(), summary.Shard, summary.Interrupted, counts}
}

type jsonFile struct{ *spool }

// NewJSON writes the results, with all their events, as schemas.Results describes.
func NewJSON(path string) (Reporter, error) {
	s, err := newSpool(path)
	if err != nil {
		return nil, err
	}
	return jsonFile{s}, nil
}

func (j jsonFile) Add(r events.Result) error {
	content, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return j.add(r, content)
}

// Close puts each result on a line of its own.
func (j jsonFile) Close(summary Summary) error {
	return j.publish(func(out *bufio.Writer) error {
		head, err := json.Marshal(newHeader(summary, j.counts))
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "%s,\"results\":[\n", bytes.TrimSuffix(head, []byte("}")))
		err = j.copyParts(out, j.sorted(), ",\n")
		fmt.Fprint(out, "\n]}\n")
		return err
	})
}
