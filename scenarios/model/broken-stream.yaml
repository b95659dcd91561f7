name: Recovers from broken streams
description: A reset, a stream without a finish, and tool input that is cut off are each tried again.
opencode: {versions: [2]}
steps:
  - queue: disconnect
  - queue: [{text: "First try. "}, disconnect]
  - queue: [{text: "Second try. "}, {finish: none}]
  - queue:
      - toolCall: {name: write, input: {path: half.txt, content: never written}, cutAfter: 12}
  - queue:
      - raw: '{"choices":[{"index":0,"delta":{"content":"Whole "}}]}'
      - pause: 50ms
      - {text: at last., chunkSize: 2, delay: 5ms}
  - submit: Hello
  - waitFor: Whole at last.
  - expectRequests: 5
  - expectFile: {path: half.txt, exists: false}
  - report
