name: Tells the model when a tool breaks
description: One command exits with an error, and one fetch fails outright.
tags: [v1]
tools: [shell, webfetch]
steps:
  - queue:
      - toolCall: {name: shell, input: {command: npm test}}
  - queue:
      - toolCall: {name: webfetch, input: {url: "https://example.com/help", format: text}}
  - queue: The tests fail, and the help page is down.
  - submit: Run the tests
  - take: shell
  - succeed: {output: 2 tests failed, exit: 1}
  - take: webfetch
  - fail: The page timed out
  - expectTool: {status: failed, contains: The page timed out}
  - expectRequest: {when: The page timed out, contains: 2 tests failed}
  - screenshot: explained
  - report
