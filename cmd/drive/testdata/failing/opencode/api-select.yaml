launch: manual
steps:
  - server: start
  - api: {method: POST, path: /api/session, body: {title: Mine}, select: data.titel} # fails: the answer has no "titel"
