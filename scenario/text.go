package scenario

// ReadText reads a file as Load does. The error is Problems.
func ReadText(path string) ([]byte, error) {
	data, err := readFile(path)
	if err != nil {
		return nil, Problems{Pos{File: path}.Problemf("this file %s", sentence(err))}
	}
	return data, nil
}

// LoadText is Load for text that stands for the file at path.
func (l *Loader) LoadText(path string, text []byte, in Inputs) ([]*Scenario, error) {
	return l.load(path, text, in)
}
