name: Asks before it deploys
description: A controlled shell command waits for the user's permission, and never really runs.
tags: [v1]
permissions: {shell: ask}
tools: [shell]
steps:
  - queue:
      - toolCall: {name: shell, input: {command: touch deployed}}
  - queue: Production is live.
  - submit: Deploy to production
  - waitFor: Permission required
  - screenshot: asking
  - click: Allow once
  - take: {call: shell, input: {command: touch deployed}}
  - succeed: Rolled out to 3 hosts in 5s
  - waitFor: Production is live.
  - expectRequest: {when: Rolled out to 3 hosts}
  - expectFile: {path: deployed, exists: false}
  - screenshot: done
  - report
