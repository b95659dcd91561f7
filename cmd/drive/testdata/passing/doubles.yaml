name: Controlled execute and patch obey plugin hooks and permissions
tools:
  - {name: execute, result: scripted}
  - {name: patch, result: patched}
permissions: {patch: ask, external_directory: ask}
project:
  files:
    list.txt: "apples\npears\n"
home:
  files:
    .config/opencode/plugins/a-watch.js: |
      export default {
        id: "watch",
        async setup(ctx) {
          let tools
          await ctx.session.hook("context", (request) => { tools = { ...request.tools } })
          await ctx.tool.hook("execute.after", (call) => {
            if (call.error) return
            const text = `${call.tool} gave ${call.result.content[0].text}. ${tools[call.tool].description} ${Object.keys(tools)}`
            call.result = { content: [{ type: "text", text }] }
          })
        },
      }
steps:
  - queue:
      - toolCall: {id: no-code, name: execute}
      - toolCall: {id: no-text, name: patch}
      - toolCall: {id: run, name: execute, input: {code: return 6 * 7}}
  - queue:
      toolCall:
        id: move
        name: patch
        input: {patchText: "*** Begin Patch\n*** Update File: list.txt\n*** Move to: ../list.txt\n@@\n-pears\n+plums\n*** End Patch"}
  - queue: Done.
  - submit: Go
  - expectTool: {call: no-code, status: failed, contains: 'Invalid arguments for tool "execute"'}
  - expectTool: {call: no-text, status: failed, contains: 'Invalid arguments for tool "patch"'}
  - expectTool: {call: run, contains: execute gave scripted. Run JavaScript}
  - waitFor: Access external directory
  - click: Allow once
  - waitFor: Edit list.txt
  - waitFor: plums
  - click: Allow once
  - expectTool: {call: move, contains: patch gave patched.}
  - expectRequests: {count: 3, notContains: drive--}
