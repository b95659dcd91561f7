name: The real execute tool
description: Code that returns a value, and code that throws.
opencode: {versions: [2]}
steps:
  - queue: {toolCall: {name: execute, input: {code: return 6 * 7}}}
  - queue: {when: "42", reply: That worked.}
  - submit: Work it out
  - waitFor: That worked.
  - screenshot: succeeded
  - queue: {toolCall: {name: execute, input: {code: throw new Error("No answer")}}}
  - queue: {when: No answer, reply: That went wrong.}
  - submit: Try another way
  - waitFor: That went wrong.
  - screenshot: failed
