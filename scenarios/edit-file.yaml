name: Edits a file
description: The real read and edit tools change the project, and the report shows how.
tags: [v1]
project:
  git: true
  files:
    greeting.ts: |
      export const greeting = "Hello"
steps:
  - queue:
      - toolCall: {name: read, input: {path: greeting.ts}}
  - queue:
      - toolCall:
          name: edit
          input: {path: greeting.ts, oldString: Hello, newString: Good morning}
  - queue: The greeting is changed.
  - submit: Make the greeting more formal
  - waitFor: The greeting is changed.
  - expectFile: {path: greeting.ts, contains: Good morning, notContains: Hello}
  - screenshot: diff
  - report
