name: Sends a prompt once over a bad network
opencode: {versions: [2]}
steps:
  - network: {latency: 60ms, jitter: 30ms}
  - submit: Slow
  - reply: Slow but sure.
  - waitFor: Slow but sure.
  - waitForIdle
  - network: {blackhole: true}
  - queue: It got through.
  - submit: Lost
  - expectAbsent: {text: It got through., for: 500ms}
  - network: clear
  - waitFor: It got through.
  - waitForIdle
  - network: {refuseNew: true}
  - network: drop
  - waitFor: Connection lost
  - network: clear
  - waitForGone: Connection lost
  - expectMessages: {user: [Slow, Lost]}
