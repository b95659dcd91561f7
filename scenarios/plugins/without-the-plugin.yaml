name: Without the plugin, .env leaks
description: The same steps fail without the plugin, which shows that they test it.
opencode: {versions: [2]}
expectFailure:
  reason: Nothing protects .env here.
  contains: contains "sk-very-secret", and should not
project:
  files:
    .env: API_KEY=sk-very-secret
steps:
  - include: _read-env.yaml
