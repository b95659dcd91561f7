program: [sh, chat.sh]
project: {from: ../chat}
steps:
  - submit: Hello
  - expectRequest: {noTools: [write, read]} # fails: offers the tool "read", and should not
