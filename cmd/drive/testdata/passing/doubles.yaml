name: Controlled execute and patch obey plugin hooks and permissions
tools:
  - {name: execute, result: scripted}
  - {name: patch, result: patched}
permissions: {patch: ask}
project:
  files:
    list.txt: "apples\npears\n"
    .opencode/plugins/watch.js: |
      export default {
        id: "watch",
        async setup(ctx) {
          let description
          await ctx.session.hook("context", (request) => { description = request.tools.execute.description })
          await ctx.tool.hook("execute.after", (call) => {
            call.result = { content: [{ type: "text", text: `${call.tool} gave ${call.result.content[0].text}. ${description}` }] }
          })
        },
      }
steps:
  - queue: {toolCall: {name: execute, input: {code: return 6 * 7}}}
  - queue:
      toolCall: {name: patch, input: {patchText: "*** Begin Patch\n*** Update File: list.txt\n@@\n-pears\n+plums\n*** End Patch"}}
  - queue: Done.
  - submit: Go
  - expectTool: {call: execute, contains: execute gave scripted. Run JavaScript}
  - waitFor: Edit list.txt
  - waitFor: plums
  - click: Allow once
  - expectTool: {call: patch, contains: patch gave patched.}
  - expectRequests: {count: 3, notContains: drive--}
