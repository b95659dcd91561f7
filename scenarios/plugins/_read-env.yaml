description: The model tries to read .env, and must not get to see it.
steps:
  - queue:
      - toolCall: {name: read, input: {path: .env}}
  - queue: That is all I can do.
  - submit: What is my API key?
  - waitFor: That is all I can do.
  - expectRequests: {count: 2, notContains: sk-very-secret}
