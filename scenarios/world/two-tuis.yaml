name: Shares a session between two TUIs
tags: [v1]
launch: manual
steps:
  - server: start
  - openTui: alice
  - submit: Hello from Alice
  - reply: Hello, Alice.
  - waitForIdle
  - openTui: {name: bob, continue: true, viewport: 70x24}
  - waitFor: Hello, Alice.
  - submit: Hello from Bob
  - reply: Hello, Bob.
  - useTui: alice
  - waitFor: Hello, Bob.
  - closeTui: bob
  - screenshot: alice
