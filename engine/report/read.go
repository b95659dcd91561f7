package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"drive/engine/events"
)

var errOtherFile = errors.New(`it is not a results file. Make one with "drive test -json FILE"`)

// readFile gives visit each result of a file that NewJSON wrote, holding one at a
// time in memory. An error of visit comes back as it is.
func readFile(path string, visit func(events.Result) error) (header, error) {
	var visitErr error
	head, err := openAndDecode(path, func(r events.Result) error {
		visitErr = visit(r)
		return visitErr
	})
	if err == nil || visitErr != nil {
		return head, err
	}
	return head, fmt.Errorf("cannot read %s: %w", path, Bare(err))
}

func openAndDecode(path string, visit func(events.Result) error) (header, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return header{}, errors.New("it is a folder or a pipe; name the results files themselves")
	}
	file, err := os.Open(path)
	if err != nil {
		return header{}, err
	}
	defer file.Close()
	return decode(json.NewDecoder(transform.NewReader(file, unicode.BOMOverride(transform.Nop))), visit)
}

// decode takes fields in any order that has the format before the results.
func decode(decoder *json.Decoder, visit func(events.Result) error) (head header, err error) {
	damaged := func(cause error) error {
		switch {
		case errors.As(cause, new(*fs.PathError)):
			return cause
		case head.Format == 0:
			return errOtherFile
		case errors.Is(cause, io.EOF) || errors.Is(cause, io.ErrUnexpectedEOF):
			return errors.New("it is cut short; copy or download it again")
		}
		return fmt.Errorf("it is damaged: %w", cause)
	}
	if err := expect(decoder, '{'); err != nil {
		return head, damaged(err)
	}
	var found *Counts
	fields := map[string]any{
		"format": &head.Format, "drive": &head.Drive, "started": &head.Started, "durationMs": &head.Duration,
		"shard": &head.Shard, "interrupted": &head.Interrupted, "counts": &head.Counts,
	}
	for decoder.More() {
		token, err := decoder.Token()
		key, _ := token.(string)
		switch field, known := fields[key]; {
		case err != nil:
		case known:
			err = decoder.Decode(field)
		case key != "results":
			err = decoder.Decode(new(json.RawMessage))
		case head.Format != format || found != nil:
			return head, errOtherFile
		default:
			found = new(Counts)
			for r, err := range results(decoder) {
				if err != nil {
					return head, damaged(err)
				}
				found.add(r.Status)
				if err := visit(r); err != nil {
					return head, err
				}
			}
		}
		if err != nil {
			return head, damaged(err)
		}
		if head.Format > format {
			return head, fmt.Errorf("a newer drive wrote it, in format %d, and this one reads format %d. Use a newer drive", head.Format, format)
		}
	}
	if err := expect(decoder, '}'); err != nil {
		return head, damaged(err)
	}
	switch _, err := decoder.Token(); {
	case found == nil || head.Started.IsZero():
		return head, errOtherFile
	case !errors.Is(err, io.EOF):
		return head, errors.New("more follows its end; give each results file by itself, not joined into one")
	case *found != head.Counts:
		return head, damaged(errors.New("its counts do not agree with its results"))
	}
	return head, nil
}

// results yields the items of an array, or an error.
func results(decoder *json.Decoder) iter.Seq2[events.Result, error] {
	return func(yield func(events.Result, error) bool) {
		err := expect(decoder, '[')
		for err == nil && decoder.More() {
			var r events.Result
			if err = decoder.Decode(&r); err != nil {
				break
			}
			if _, known := urgency[r.Status]; !known {
				err = fmt.Errorf("%q is not a status", r.Status)
			} else if !yield(r, nil) {
				return
			}
		}
		if err == nil {
			err = expect(decoder, ']')
		}
		if err != nil {
			yield(events.Result{}, err)
		}
	}
}

func expect(decoder *json.Decoder, delimiter json.Delim) error {
	token, err := decoder.Token()
	if err == nil && token != delimiter {
		return fmt.Errorf("a %v is missing", delimiter)
	}
	return err
}
