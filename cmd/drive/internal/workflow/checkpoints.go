package workflow

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"drive/engine"
	"drive/engine/verbatim"
)

// checkpoints is a file with a line of JSON for each finished agent.
type checkpoints struct {
	// earlier are those of the attempts before this one.
	earlier map[string]engine.Checkpoint

	mu   sync.Mutex
	file *os.File
	// broken is set once a write has failed, after which a line may be torn.
	broken error
}

type checkpointLine struct {
	Key string `json:"key"`
	engine.Checkpoint
}

// openCheckpoints cuts off a last line that a crash has torn.
func openCheckpoints(path string) (*checkpoints, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	c := &checkpoints{earlier: map[string]engine.Checkpoint{}, file: file}
	whole, err := c.read()
	if err == nil {
		err = file.Truncate(whole)
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return c, nil
}

// read gives the length of the whole lines.
func (c *checkpoints) read() (whole int64, err error) {
	lines := bufio.NewReader(c.file)
	for number := 1; ; number++ {
		data, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return whole, nil
		} else if err != nil {
			return 0, err
		}
		var line checkpointLine
		if verbatim.Decode(data, &line) != nil || line.Key == "" {
			if _, err := lines.Peek(1); errors.Is(err, io.EOF) {
				return whole, nil
			}
			return 0, fmt.Errorf("line %d of %s is damaged. Delete that line to have its agent run again.", number, c.file.Name())
		}
		c.earlier[line.Key] = line.Checkpoint
		whole += int64(len(data))
	}
}

func (c *checkpoints) Find(key string) (engine.Checkpoint, bool) {
	checkpoint, found := c.earlier[key]
	return checkpoint, found
}

func (c *checkpoints) Save(key string, checkpoint engine.Checkpoint) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.broken == nil {
		if err := errors.Join(json.NewEncoder(c.file).Encode(checkpointLine{key, checkpoint}), c.file.Sync()); err != nil {
			c.broken = fmt.Errorf("the agent's answer cannot be saved: %w", err)
		}
	}
	return c.broken
}
