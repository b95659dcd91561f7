launch: manual
steps:
  - server: start
  - api: {method: DELETE, path: /api/session/ses_missing} # fails: answered with status 404
