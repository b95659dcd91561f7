// The half of drive's plugin that is for OpenCode 1.

/**
 * @typedef {import("@opencode-ai/plugin").PluginInput} PluginInput
 * @typedef {import("@opencode-ai/plugin").ToolContext & {callID: string}} ToolContext
 */

/**
 * Shows a running call's progress. A plugin's context.metadata does nothing on
 * this line, so the call's part is rewritten through the API.
 * @param {PluginInput} plugin
 * @param {ToolContext} context
 * @param {Update} progress
 */
async function showProgress({ client }, context, progress) {
  const message = await client.session.message({ path: { id: context.sessionID, messageID: context.messageID }, throwOnError: true })
  const part = message.data.parts.find((part) => part.callID === context.callID)
  await client._client.patch({
    url: `/session/${part.sessionID}/message/${part.messageID}/part/${part.id}`,
    body: { ...part, state: { ...part.state, metadata: { output: progress.output, ...progress.metadata } } },
    throwOnError: true,
  })
}

/**
 * Asks for what the real tool would, and gives the metadata of a change to a file.
 * @param {ControlledTool} tool
 * @param {Record<string, any>} input
 * @param {ToolContext} context
 */
async function askPermission(tool, input, context) {
  const { action, resource, file, outside } = tool.builtin ? permissionFor(tool.name, input, context.directory) : { action: tool.name, resource: "*" }
  if (outside) await context.ask({ permission: "external_directory", patterns: [outside], always: [outside], metadata: { filepath: file } })
  const change = file && action === "edit" ? { filepath: file, diff: proposedChange(file, input).patch } : undefined
  const always = action === "bash" ? `${resource.split(" ")[0]} *` : "*"
  await context.ask({ permission: action, patterns: [resource], always: [always], metadata: change ?? input })
  return change
}

/**
 * @param {PluginInput} plugin
 * @param {Bridge} bridge
 * @param {ControlledTool} tool
 * @returns {import("@opencode-ai/plugin").ToolDefinition}
 */
function controlled(plugin, bridge, tool) {
  return {
    description: tool.builtin ? STAND_IN : tool.description,
    args: { input: {} },
    /** @param {ToolContext} context */
    async execute(input, context) {
      const change = await askPermission(tool, input, context)
      const call = { id: context.callID, tool: tool.name, session: context.sessionID, input }
      const update = await handOver(bridge, call, context.abort, (progress) => showProgress(plugin, context, progress))
      const content = update.content ?? []
      const texts = [update.output, ...content.map((part) => part.text)].filter(Boolean)
      const output = texts.join("\n") || (update.structured === undefined ? "" : JSON.stringify(update.structured))
      // What the real tools give the TUI to draw.
      const shown = { bash: { output, exit: update.exit }, todowrite: { todos: input.todos } }[tool.name]
      return {
        output,
        metadata: { ...change, ...shown, ...update.metadata },
        attachments: content.filter((part) => part.type === "file").map((file) => ({ type: "file", mime: file.mime, url: file.uri, filename: file.name })),
      }
    },
  }
}

/** The description by which a stand-in is told from the built-in that it replaces. */
const STAND_IN = "controlled by drive"

/** @type {import("@opencode-ai/plugin").Plugin} */
export const Drive = async (plugin) => {
  const bridge = readBridge()
  keepConnections()
  const { tools } = await nextTools(bridge, 0)
  /** @type {Map<string, object>} */
  const builtins = new Map()
  return {
    tool: Object.fromEntries(tools.map((tool) => [tool.name, controlled(plugin, bridge, tool)])),
    // A built-in is defined before its stand-in, which then shows the model the same face.
    "tool.definition": async ({ toolID }, definition) => {
      const tool = tools.find((tool) => tool.name === toolID)
      if (!tool) return
      if (!tool.builtin) definition.jsonSchema = tool.inputSchema ?? { type: "object", properties: {} }
      else if (definition.description !== STAND_IN) builtins.set(toolID, { ...definition })
      else Object.assign(definition, builtins.get(toolID))
    },
    "tool.execute.before": async (call) => {
      if (call.tool === "task") await awaitLeave(bridge, "subagent", call.callID)
    },
    "chat.headers": async ({ agent }, request) => {
      if (!bridge.realModel) request.headers["x-drive-kind"] = agent === "compaction" || agent === "title" ? agent : "primary"
    },
  }
}
