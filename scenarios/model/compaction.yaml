name: Compacts a long conversation
description: When the reported usage nears the model's limit, OpenCode asks for a summary.
opencode: {versions: [2]}
steps:
  - queue: [{text: A very long answer.}, {usage: {input: 125000, output: 2000}}]
  - submit: Tell me everything
  - waitFor: A very long answer.
  - waitForIdle
  - queue:
      when: {compaction: true}
      reply: "## Objective\n- The user wants to know everything."
  - queue: There is no more.
  - submit: Go on
  - waitFor: There is no more.
  - expectRequest: {when: {compaction: true}, contains: Tell me everything}
  - screenshot: compacted
  - report
