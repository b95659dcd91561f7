steps:
  - include: {file: _inner.yaml, vars: {word: here}}
