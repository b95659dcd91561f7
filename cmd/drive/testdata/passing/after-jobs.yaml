description: A result waits for a job that ends after it, even one that its own tool ends. An interruption ends the wait.
opencode: {versions: [2]}
steps:
  - queue: {toolCall: {name: shell, input: {command: "until [ -e stop ]; do sleep 0.1; done; sleep 1", background: true}}}
  - queue: {toolCall: {name: shell, input: {command: touch stop; echo stopping}, afterJobs: 1}}
  - queue: Heard of both.
  - submit: Start and stop
  - waitFor: Heard of both.
  - expectRequest: {when: stopping, contains: state="completed"}
  - queue: {toolCall: {name: shell, input: {command: touch ran}, afterJobs: 2}}
  - submit: Wait in vain
  - expectFile: ran
  - press: [esc, esc]
  - waitFor: Tool execution interrupted
