name: Execute and patch stay controlled after a stop of the server, a compaction, and in a subagent
tools: [execute, patch]
vars:
  run: {code: return 1}
  add: {patchText: "*** Begin Patch\n*** Add File: new.txt\n+Hello\n*** End Patch"}
steps:
  - queue: [{toolCall: {name: execute, input: "${{ run }}"}}, {toolCall: {name: patch, input: "${{ add }}"}}]
  - submit: Go
  - take: execute
  - take: patch
  - server: stop
  - waitForCancel: execute
  - waitForCancel: patch
  - serve: Done.
  - server: start
  - waitForIdle
  - submit: /compact
  - expectRequest: {when: {compaction: true}}
  - waitForIdle
  - queue: {when: Delegate, toolCall: {name: subagent, input: {agent: general, description: Helps, prompt: Help}}}
  - queue:
      when: {subagent: true}
      reply: [{toolCall: {name: execute, input: "${{ run }}"}}, {toolCall: {name: patch, input: "${{ add }}"}}]
  - submit: Delegate
  - take: execute
  - succeed: Ran.
  - take: patch
  - succeed: Added.
  - expectTool: subagent
  - expectFile: {path: new.txt, exists: false}
  - expectRequests: {notContains: drive--}
