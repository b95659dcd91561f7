package report

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"drive/engine/events"
)

// maxNamedShards keeps the message about missing shards short.
const maxNamedShards = 10

var shardPattern = regexp.MustCompile(`^([1-9]\d{0,8})/([1-9]\d{0,8})$`)

// Joined is JSON results files that have been checked and belong together.
type Joined struct {
	// Summary has the earliest start and the longest duration. If shards are
	// missing, it lists those present and is Interrupted.
	Summary Summary
	Counts  Counts
	// Missing says which shards are missing, or is nil.
	Missing error

	paths []string
}

// Join reads through the files, and refuses any that is unfit or given twice.
func Join(paths []string) (*Joined, error) {
	j := &Joined{paths: paths}
	var versions []string
	runs, shards := map[header]string{}, shardSet{paths: map[int]string{}}
	for _, path := range paths {
		head, err := readFile(path, func(r events.Result) error {
			j.Counts.add(r.Status)
			return nil
		})
		if err != nil {
			return nil, err
		}
		if err := shards.add(path, head.Shard); err != nil {
			return nil, err
		}
		head.Started = head.Started.UTC()
		if other, twice := runs[head]; twice {
			return nil, fmt.Errorf("the same run is given twice, as %s and as %s. Leave one out", other, path)
		}
		runs[head] = path
		if !slices.Contains(versions, head.Drive) {
			versions = append(versions, head.Drive)
		}
		if j.Summary.Started.IsZero() || head.Started.Before(j.Summary.Started) {
			j.Summary.Started = head.Started
		}
		j.Summary.Duration = max(j.Summary.Duration, milliseconds(head.Duration))
		j.Summary.Interrupted = j.Summary.Interrupted || head.Interrupted
	}
	j.Summary.Drive = strings.Join(versions, ", ")
	if j.Missing = shards.missing(); j.Missing != nil {
		j.Summary.Shard, j.Summary.Interrupted = shards.present(), true
	}
	return j, nil
}

// Each gives visit every result, one at a time.
func (j *Joined) Each(visit func(events.Result) error) error {
	for _, path := range j.paths {
		if _, err := readFile(path, visit); err != nil {
			return err
		}
	}
	return nil
}

// Failed tells whether a scenario failed or the results are incomplete.
func (j *Joined) Failed() bool {
	return j.Counts.Failed+j.Counts.Interrupted > 0 || j.Summary.Interrupted
}

// shardSet is the file that holds each shard of a suite.
type shardSet struct {
	paths map[int]string
	total int
	// first is the file that told the total, and whole is one that is no shard.
	first, whole string
}

// add takes a list such as "1/4,3/4", which an incomplete join writes.
func (s *shardSet) add(path, list string) error {
	for shard := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		var index, total int
		if found := shardPattern.FindStringSubmatch(shard); found != nil {
			index, _ = strconv.Atoi(found[1])
			total, _ = strconv.Atoi(found[2])
		}
		if s.total == 0 {
			s.total, s.first = total, path
		}
		switch other, twice := s.paths[index]; {
		case index == 0 || index > total:
			return fmt.Errorf("cannot read %s: it is damaged: %q is not a shard", path, shard)
		case total != s.total:
			return fmt.Errorf("%s is from a run in %s, but %s is from a run in %d. Give the files of one run", s.first, counted(s.total, "shard"), path, total)
		case twice:
			return fmt.Errorf("shard %s is given twice, as %s and as %s. Leave one out", shard, other, path)
		}
		s.paths[index] = path
	}
	if list == "" {
		s.whole = path
	}
	if s.whole != "" && s.first != "" {
		return fmt.Errorf("%s holds a whole run and %s holds a shard, so scenarios could count twice. Give only the shards", s.whole, s.first)
	}
	return nil
}

func (s *shardSet) name(index int) string { return fmt.Sprintf("%d/%d", index, s.total) }

func (s *shardSet) present() string {
	var names []string
	for _, index := range slices.Sorted(maps.Keys(s.paths)) {
		names = append(names, s.name(index))
	}
	return strings.Join(names, ",")
}

func (s *shardSet) missing() error {
	var names []string
	for index := 1; index <= s.total && len(names) < maxNamedShards; index++ {
		if _, present := s.paths[index]; !present {
			names = append(names, s.name(index))
		}
	}
	if len(names) == 0 {
		return nil
	}
	subject := "shard " + names[0] + " is"
	if more := s.total - len(s.paths) - len(names); more > 0 {
		subject = fmt.Sprintf("shards %s and %d more are", strings.Join(names, ", "), more)
	} else if len(names) > 1 {
		subject = "shards " + strings.Join(names, ", ") + " are"
	}
	return fmt.Errorf("%s missing, so these results are incomplete. Give the results file of every shard", subject)
}
