program: [sh, chat.sh]
project: {from: ../chat}
steps:
  - submit: Hello
  - expectRequest: {contains: [Hello, Be brief.]} # fails: do not contain "Be brief." && use "system"
