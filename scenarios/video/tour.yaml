name: Makes a video
description: A short tour with captions, key pills and a pointer. The sleeps only give a viewer time to read.
opencode: {versions: [2]}
viewport: 90x26
permissions: {shell: ask}
tools: [shell]
record:
  keys: true
  pointer: true
  clips:
    - {to: "…the user…"}
    - {from: "…the user…", to: "…and the tools", speed: 0.8}
    - {from: "…and the tools", hold: 500ms}
steps:
  - queue:
      - {text: I will run the deploy script., chunkSize: 4, delay: 40ms}
      - toolCall: {name: shell, input: {command: ./deploy production}}
  - queue: {text: Production is **live** on all three hosts., chunkSize: 4, delay: 40ms}
  - mark: Ask for a deployment
  - type: Deploy to production
  - sleep: 700ms
  - press: enter
  - mark: The scenario plays the model…
  - waitFor: Permission required
  - mark: …the user…
  - hover: Reject
  - sleep: 700ms
  - click: Allow once
  - mark: …and the tools
  - take: shell
  - sleep: 400ms
  - succeed: Rolled out to 3 hosts
  - waitFor: Production is live
  - mark: Then it compares the screen with its golden
  - screenshot: deployed
  - sleep: 400ms
  - press: ctrl+p
  - waitFor: Commands
