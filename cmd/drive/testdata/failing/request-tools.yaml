program: [sh, chat.sh]
project: {from: ../chat}
steps:
  - submit: Hello
  - expectRequest: {tools: [read, write]} # fails: does not offer the tool "write" && It offers: read
