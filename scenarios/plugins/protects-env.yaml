name: A plugin keeps .env from the model
description: The plugin is copied from its working folder, so each run tests the code as it is now.
opencode: {versions: [2]}
project:
  files:
    .env: API_KEY=sk-very-secret
    .opencode/plugins: {from: _no-secrets}
steps:
  - include: _read-env.yaml
  - expectTool: {call: read, status: failed, contains: Reading .env is not allowed}
  - report
