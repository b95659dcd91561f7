description: >-
  Held jobs end in the order of their releases, each as it would have. A reply waits for two of them,
  and one that is never released does not keep the scenario from ending. Of typed commands, only a held one counts.
opencode: {versions: [2]}
steps:
  - queue:
      - toolCall: {name: shell, input: {command: "echo ${DRIVE_SHELL-unset}; exit 143", background: true}, holdJob: code}
      - toolCall: {name: shell, input: {command: "kill $$", background: true}, holdJob: signal}
      - toolCall: {name: shell, input: {command: touch ran, background: true}, holdJob: never}
      - toolCall: {name: subagent, input: {agent: general, description: Look, prompt: Look around, background: true}}
  - queue: {when: {subagent: true}, reply: [Found it., holdJob: looking]}
  - queue: {when: {subagent: false}, reply: [Waiting., afterJobs: 2]}
  - submit: Start them
  - waitFor: Waiting.
  - expectFile: ran
  - release: looking
  - waitForJobs: 1
  - release: signal
  - reply: Heard of two.
  - expectRequest: {when: Found it., contains: "Killed by SIGTERM"}
  - expectAbsent: {regex: Shell finished · (echo|touch)}
  - release: code
  - reply: Heard of three.
  - expectRequest: {when: {regex: 'unset\s+Exited with code 143'}}
  - submit: "!echo loose"
  - waitForIdle
  - holdCommand: typed
  - queue: {toolCall: {name: shell, input: {command: echo no hold for a call}}}
  - queue: {when: no hold for a call, reply: [Talking., afterJobs: 4]}
  - submit: Talk
  - waitFor: Talking.
  - submit: "!touch typed; exit 7"
  - expectFile: typed
  - release: typed
  - reply: Heard of the command.
  - expectRequest: {when: touch typed, contains: "code 7"}
