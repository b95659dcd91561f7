name: Keeps the conversation
description: The second request carries the first question and its answer.
title: Capitals
steps:
  - submit: What is the capital of France?
  - reply: Paris.
  - expectRequest: {contains: capital of France, tools: [read, shell]}
  - waitForIdle
  - submit: And of Italy?
  - reply: Rome.
  - expectRequest:
      contains: [capital of France, Paris., "And of Italy?"]
  - waitFor: Rome.
  - expectMessages:
      user: ["What is the capital of France?", "And of Italy?"]
  - screenshot: both
