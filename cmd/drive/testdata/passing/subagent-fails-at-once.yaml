description: >-
  A TUI that has not yet fetched a subagent's session takes its failure for another session's,
  and offers to open that. The latency would make that certain.
opencode: {versions: [2]}
steps:
  - submit: Delegate this
  - expectRequest: Delegate this
  - network: {latency: 150ms}
  - queue: {toolCall: {name: subagent, input: {agent: general, description: Count, prompt: Count the files}}}
  - queue: {when: {subagent: true}, error: {status: 400, message: Too strange}}
  - queue: {when: {subagent: false}, reply: It gave up.}
  - waitFor: {regex: 'Session failed +x'}
  - waitFor: It gave up.
