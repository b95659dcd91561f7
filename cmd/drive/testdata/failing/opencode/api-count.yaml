launch: manual
steps:
  - server: start
  - api: {path: /api/session, select: data, count: 0}
  - api: {path: /api/session, select: data, count: 1, timeout: 2s} # fails: the number of items is 0, and should be 1
