steps:
  - serve: Hi.
  - submit: Hello
  - expectMessages: Hello
  - expectMessages: {user: [Hello, Hello], timeout: 2s} # fails: It has:   "Hello" && Expected: "Hello", "Hello"
