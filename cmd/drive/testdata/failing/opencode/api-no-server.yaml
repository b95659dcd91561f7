launch: manual
steps:
  - api: /api/session # fails: Add "server: start"
