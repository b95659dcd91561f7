description: What cannot be looked at is not known to be absent.
program: ln -s /etc out; echo linked; exec cat
steps:
  - waitFor: linked
  - expectFile: {path: out/passwd, exists: false} # fails: cannot be looked at
