name: Shows a tool call while its input arrives
steps:
  - queue:
      - toolCall:
          name: write
          input: {path: poem.txt, content: Roses are red}
          holdAfter: 10
          hold: typing
  - queue: Written.
  - submit: Write a poem
  - screenshot: preparing
  - expectFile: {path: poem.txt, exists: false}
  - release: typing
  - waitFor: Written.
  - expectFile: {path: poem.txt, content: Roses are red}
