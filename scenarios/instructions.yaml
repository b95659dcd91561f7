name: Sends the project's instructions
description: AGENTS.md reaches the system prompt, and a denied tool is not offered.
project:
  files:
    AGENTS.md: Always answer in French.
permissions: {webfetch: deny}
steps:
  - queue: Bonjour !
  - submit: Hello
  - expectRequest: {system: Always answer in French., noTools: [webfetch]}
  - waitFor: Bonjour !
  - report
