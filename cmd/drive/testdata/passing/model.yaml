program: [sh, chat.sh]
project: {from: ../chat}
steps:
  - serve: Older
  - serve: Newer
  - queue: {when: {regex: ^Cut}, disconnect: true}
  - queue: {when: Hold, reply: [hold: here, Never]}
  - submit: Hello
  - waitFor: "model: Newer"
  - submit: Cut
  - waitFor: done with Cut
  - submit: Hold
  - expectRequest: {when: Hold, noTools: [write, reader_tool]}
  - press: ctrl+c
  - waitForCancel: {hold: here}
  - expectRequests: {count: {min: 3}}
  - expectAbsent: {regex: Older|Never}
