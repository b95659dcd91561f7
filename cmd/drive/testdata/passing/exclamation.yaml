description: An exclamation mark starts a shell command only at the start of the prompt.
steps:
  - serve: Noted.
  - submit: Hello!
  - waitForIdle
  - submit: "Is a != b?\n! Tell me!"
  - waitForIdle
  - submit: "é!"
  - expectMessages: {user: [Hello!, "Is a != b?\n! Tell me!", "é!"]}
  - waitForIdle
  - submit: "!echo 'a!b!' > said.txt"
  - expectFile: {path: said.txt, content: "a!b!\n"}
