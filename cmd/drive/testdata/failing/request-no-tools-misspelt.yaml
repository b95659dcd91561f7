program: [sh, chat.sh]
project: {from: ../chat}
steps:
  - submit: Hello
  - expectRequest: {noTools: Read} # fails: there is no tool called "Read" && Did you mean "read"?
