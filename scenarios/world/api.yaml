name: Renames a session through the API
opencode: {versions: [2]}
steps:
  - submit: Hello
  - reply: Hi.
  - api: {path: /api/session, select: data, count: 1, contains: {title: Drive session}, as: sessions}
  - api:
      method: PATCH
      path: /api/session/${{ sessions.0.id }}
      body: {title: Renamed from outside}
  - waitFor: Renamed from outside
  - api: {path: "/api/session/${{ session }}", select: data.title, contains: Renamed}
  - api: {path: /api/session/ses_missing, status: 404}
