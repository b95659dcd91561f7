program: printf 'here'; exec cat
steps:
  - include: _outer.yaml
