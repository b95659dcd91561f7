description: >-
  A result waits for a job that ends after it, even one that its own tool ends. The tools that "execute" calls do not wait.
  An interruption ends the wait.
opencode: {versions: [2]}
project:
  files:
    .opencode/plugins/touch.js: |
      export default {
        id: "touch",
        async setup(ctx) {
          const input = { type: "object", properties: { name: { type: "string" } } }
          const execute = async ({ name }) => ({ content: `${await Bun.write(`${ctx.location.directory}/${name}`, "")}` })
          await ctx.tool.transform((tools) => tools.add({ name: "touch", description: "Makes a file.", input, execute }))
        },
      }
steps:
  - queue: {toolCall: {name: shell, input: {command: "until [ -e stop ]; do sleep 0.1; done; sleep 1", background: true}}}
  - queue:
      toolCall:
        name: execute
        input: {code: 'await tools.touch({name: "first"}); await tools.touch({name: "stop"}); return "stopping"'}
        afterJobs: 1
  - queue: Heard of both.
  - submit: Start and stop
  - waitFor: Heard of both.
  - expectRequest: {when: stopping, contains: state="completed"}
  - queue: {toolCall: {name: shell, input: {command: touch ran}, afterJobs: 2}}
  - submit: Wait in vain
  - expectFile: ran
  - press: [esc, esc]
  - waitFor: Tool execution interrupted
