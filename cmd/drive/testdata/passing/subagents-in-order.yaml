description: >-
  Subagents that OpenCode starts at once take their replies, and show their dialogs, in the order of their calls.
  No reply has a "when".
permissions: {shell: ask}
steps:
  - queue:
      - toolCall: {name: subagent, input: {agent: general, description: One, prompt: Count the files}}
      - toolCall: {name: subagent, input: {agent: general, description: Two, prompt: Name the files}}
      - toolCall: {name: subagent, input: {agent: general, description: Three, prompt: Weigh the files}}
  - queue: {times: 3, reply: [{toolCall: {name: glob, input: {pattern: "*.none"}}}]}
  - queue: {toolCall: {name: shell, input: {command: echo counted}}}
  - queue: {toolCall: {name: shell, input: {command: echo named}}}
  - queue: {toolCall: {name: shell, input: {command: echo weighed}}}
  - queue: {times: 3, reply: Done.}
  - queue: All are back.
  - submit: Fan out
  - waitForIdle
  - waitFor: echo counted
  - press: enter
  - waitFor: echo named
  - press: enter
  - waitFor: echo weighed
  - press: enter
  - waitFor: All are back.
  - expectRequest: {when: counted, contains: Count the files}
  - expectRequest: {when: named, contains: Name the files}
  - expectRequest: {when: weighed, contains: Weigh the files}
