name: Shows an answer as it arrives
description: A hold stops the reply halfway, so that it can be pictured.
steps:
  - queue:
      - reasoning: A short story will do.
      - text: "Once upon a time, in 東京, there was a café. "
      - hold: halfway
      - text: It never closed.
  - submit: Tell me a story
  - waitFor: there was a café.
  - expectAbsent: It never closed.
  - screenshot: halfway
  - release: halfway
  - waitFor: It never closed.
  - screenshot: finished
