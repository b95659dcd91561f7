package suite

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"drive/engine"
)

// Selection chooses scenarios. Its zero value chooses all.
type Selection struct {
	// Run must match the name, the file or the matrix combination.
	Run *regexp.Regexp
	// Tags needs one of the plain tags, and none of those that start with "!".
	Tags []string
}

// Apply keeps the chosen plans.
func (s Selection) Apply(plans []*engine.Plan) []*engine.Plan {
	return slices.DeleteFunc(plans, func(p *engine.Plan) bool {
		return !s.tagged(p.Header.Tags) || s.Run != nil && !slices.ContainsFunc([]string{p.Name, p.Path, p.Variant}, s.Run.MatchString)
	})
}

func (s Selection) tagged(tags []string) bool {
	wanted, has := false, false
	for _, tag := range s.Tags {
		if unwanted, negated := strings.CutPrefix(tag, "!"); !negated {
			wanted, has = true, has || slices.Contains(tags, tag)
		} else if slices.Contains(tags, unwanted) {
			return false
		}
	}
	return has || !wanted
}

// Shard is one of several parts of a suite. Its zero value is the whole.
type Shard struct{ Index, Count int }

// ParseShard reads "1/4"; "" is the whole suite.
func ParseShard(text string) (Shard, error) {
	var s Shard
	if _, _ = fmt.Sscanf(text, "%d/%d", &s.Index, &s.Count); s.String() != text || s.Index > s.Count || text != "" && s.Index < 1 {
		return s, fmt.Errorf("-shard takes a part and the number of parts, from 1/4 to 4/4 for four, not %q.", text)
	}
	return s, nil
}

func (s Shard) String() string {
	if s.Count == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", s.Index, s.Count)
}

// Apply keeps this shard's plans. A scenario's shard depends on nothing but its
// id, so it stays put when others are added, and on any machine.
func (s Shard) Apply(plans []*engine.Plan) []*engine.Plan {
	return slices.DeleteFunc(plans, func(p *engine.Plan) bool {
		sum := sha256.Sum256([]byte(id(p)))
		return s.Count > 0 && binary.BigEndian.Uint64(sum[:])%uint64(s.Count) != uint64(s.Index-1)
	})
}

// id names a scenario as its folder of goldens does, such as "tools/deploy/size=60x20".
func id(p *engine.Plan) string {
	file, _ := filepath.Abs(p.Path)
	name := filepath.Base(file)
	if at := strings.LastIndex(file, "/"+DefaultFolder+"/"); at >= 0 {
		name = file[at+len(DefaultFolder)+2:]
	}
	if stem := strings.TrimSuffix(name, filepath.Ext(name)); filepath.IsLocal(stem) {
		name = stem
	}
	return path.Join(name, p.Variant)
}
