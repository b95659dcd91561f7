name: Counts down to a retry
description: With Retry-After, OpenCode really waits, and the user can give up.
steps:
  - queue:
      error: {status: 429, message: Slow down, headers: {Retry-After: "50"}}
  - submit: Hello
  - waitFor: Slow down
  - press: [esc, esc]
  - waitForIdle
  - expectRequests: {count: {max: 1}}
