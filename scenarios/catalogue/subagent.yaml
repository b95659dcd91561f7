name: A subagent at work
description: While it runs, from inside its own session, when it is done, and when it fails.
opencode: {versions: [2]}
vars:
  count: {agent: general, description: Count files, prompt: Count the files}
steps:
  - queue: {toolCall: {name: subagent, input: "${{ count }}"}}
  - submit: Delegate this
  - reply:
      when: {subagent: true}
      reply: [{text: "I am counting. "}, {hold: counting}, {text: Seven files.}]
  - screenshot: running
  - queue: {when: Seven files., reply: There are seven.}
  - release: counting
  - waitFor: There are seven.
  - screenshot: succeeded
  - click: Count files
  - waitFor: I am counting.
  - screenshot: inside
  - press: esc
  - waitFor: There are seven.
  - queue: {toolCall: {name: subagent, input: "${{ count }}"}}
  - queue: {when: {subagent: true}, error: {status: 400, message: The prompt is too strange}}
  - queue: {when: {subagent: false}, reply: The helper gave up.}
  - submit: Once more
  - waitFor: The helper gave up.
  - screenshot: failed
