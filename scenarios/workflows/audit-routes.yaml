name: The route audit reads each file, and outlives an audit that fails
project:
  files:
    src/routes/admin.ts: app.delete("/users/:id", removeUser)
    src/routes/me.ts: app.get("/me", requireAuth, showMe)
    src/routes/shop.ts: app.get("/cart", requireAuth, showCart)
steps:
  - serve:
      when: List every file under src/routes
      reply: '{"files": ["src/routes/admin.ts", "src/routes/me.ts", "src/routes/shop.ts"]}'
  - serve:
      when: Audit src/routes/admin.ts
      toolCall: {name: read, input: {path: src/routes/admin.ts}}
  - serve:
      when: removeUser
      reply: '{"file": "src/routes/admin.ts", "unprotected": [{"route": "DELETE /users/:id", "reason": "no middleware"}]}'
  - serve:
      when: Audit src/routes/me.ts
      reply: '{"file": "src/routes/me.ts", "unprotected": []}'
  - serve:
      when: Audit src/routes/shop.ts
      error: {status: 401, message: The key has expired}
  - include: {file: _examples/audit-routes.yaml, as: result}
  - expectRequest: {when: Audit src/routes/me.ts, system: You audit access control, tools: [read, grep], noTools: [shell, edit, write]}
  - writeFile:
      path: result.txt
      content: ${{ result.audits.0.unprotected.0.route }} | ${{ result.audits.1 }} | ${{ result.audits.2.__error }}
  - expectFile:
      path: result.txt
      content: 'DELETE /users/:id | {"file":"src/routes/me.ts","unprotected":[]} | OpenCode gave up: The key has expired'
