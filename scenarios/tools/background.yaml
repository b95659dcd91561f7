name: Hears back from a background command
opencode: {versions: [2]}
tools: [shell]
steps:
  - queue:
      - toolCall: {name: shell, input: {command: make release, background: true}}
  - queue: It is building.
  - submit: Build it in the background
  - take: shell
  - waitFor: It is building.
  - waitForIdle
  - screenshot: building
  - queue: {when: release.tar.gz is ready, reply: The build is done.}
  - succeed: release.tar.gz is ready
  - waitFor: The build is done.
  - screenshot: done
  - report
