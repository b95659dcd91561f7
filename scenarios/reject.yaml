name: Stops when the user says no
description: After Reject, the tool does not run and the model is not asked again.
permissions: {write: ask}
steps:
  - queue:
      - toolCall: {name: write, input: {path: secrets.txt, content: hunter2}}
  - submit: Save my password
  - waitFor: {role: option, label: Allow once, selected: true}
  - press: [right, right]
  - waitFor: {role: option, label: Reject, selected: true}
  - press: enter
  - waitForGone: {role: dialog}
  - expectTool: {call: write, status: failed}
  - expectFile: {path: secrets.txt, exists: false}
  - expectRequests: 1
  - screenshot: rejected
