launch: manual
steps:
  - server: start
  - api: {method: POST, path: /api/session, body: {title: Mine}, select: data, contains: {title: Yours}} # fails: does not contain {"title":"Yours"} && Mine
