name: Retries after a rate limit
tags: [v1]
steps:
  - queue: {error: {status: 429, message: Slow down}, times: 2}
  - queue: Here at last.
  - submit: Hello
  - waitFor: Here at last.
  - expectRequests: 3
  - report
