name: Answers a prompt
description: The smallest useful scenario, from the home screen to an answer.
tags: [v1]
project:
  git: true
  files:
    src/value.ts: export const value = 1
steps:
  - screenshot: home
  - queue: The value is 1.
  - submit: What is in src/value.ts?
  - waitFor: The value is 1.
  - screenshot: answer
  - report
