description: A subagent keeps its place although the server rests during its start, and one whose call fails holds up no other.
opencode: {versions: [2]}
project:
  files:
    .opencode/plugins/slow.js: |
      export default {
        id: "slow",
        async setup(ctx) {
          await ctx.tool.hook("execute.before", (call) => call.input.description === "Slow" && Bun.sleep(700))
        },
      }
steps:
  - queue:
      - toolCall: {name: subagent, input: {agent: general, description: Slow, prompt: Count the files}}
      - toolCall: {name: subagent, input: {agent: nobody, description: Failing, prompt: Weigh the files}}
      - toolCall: {name: subagent, input: {agent: general, description: Quick, prompt: Name the files}}
  - queue: {toolCall: {name: shell, input: {command: echo counted}}}
  - queue: {toolCall: {name: shell, input: {command: echo named}}}
  - queue: {times: 2, reply: Done.}
  - queue: All are back.
  - submit: Fan out
  - waitFor: All are back.
  - expectRequest: {when: counted, contains: Count the files}
  - expectRequest: {when: named, contains: Name the files}
