// The half of drive's plugin that both lines of OpenCode share. drive writes it
// and v1.js or v2.js into one file.
import * as fs from "node:fs"
import { Server } from "node:http"
import * as path from "node:path"

/**
 * @typedef {object} Bridge
 * @property {string} url Where drive listens.
 * @property {boolean} [realRetries] Whether to keep OpenCode's delay before a retry.
 * @property {boolean} [realModel] The model is the user's own, so requests to it are left alone.
 * @property {string} folder For the plugin's own files.
 *
 * @typedef {object} ControlledTool
 * @property {string} name
 * @property {boolean} builtin
 * @property {string} description
 * @property {Record<string, any>} [inputSchema]
 * @property {Record<string, any>} [outputSchema]
 *
 * @typedef {{version: number, tools: ControlledTool[]}} ToolSet
 * @typedef {{id: string, tool: string, session: string, input: Record<string, any>}} Call
 * @typedef {{type: "text", text: string} | {type: "file", uri: string, mime: string, name?: string}} Content
 *
 * @typedef {object} Update
 * @property {"open" | "succeeded" | "failed" | "cancelled"} status "open" is progress.
 * @property {string} output
 * @property {number} exit
 * @property {Record<string, any>} [metadata]
 * @property {any} [structured]
 * @property {Content[]} [content]
 */

/**
 * Read for each project, since a server may outlive the scenario that started it.
 * @returns {Bridge}
 */
function readBridge() {
  return JSON.parse(fs.readFileSync(process.env.DRIVE_BRIDGE, "utf8"))
}

/**
 * OpenCode's server closes a connection after 6 idle seconds, and its TUI does not repeat a POST that it sent at that
 * moment, so a prompt or an approval is lost. This keeps them open. A plugin gets hold of the server only through its events.
 */
function keepConnections() {
  const { emit } = Server.prototype
  Server.prototype.emit = function (/** @type {string} */ event, /** @type {unknown[]} */ ...rest) {
    this.keepAliveTimeout = 0
    return emit.call(this, event, ...rest)
  }
}

/**
 * Waits for a tool set newer than the one applied.
 * @param {Bridge} bridge
 * @param {number} applied
 * @param {AbortSignal} [signal]
 * @returns {Promise<ToolSet>}
 */
async function nextTools(bridge, applied, signal) {
  const response = await fetch(`${bridge.url}/tools?applied=${applied}`, { signal, timeout: false })
  return response.json()
}

/**
 * Waits until drive lets a call go on.
 * @param {Bridge} bridge
 * @param {"subagent" | "result"} point The start of its subagent, since those start one by one, or its result.
 * @param {string} call Its id.
 * @param {string} [job] The id of the command that it has left running.
 */
async function awaitLeave(bridge, point, call, job = "") {
  if (!bridge.realModel) await fetch(`${bridge.url}/${point}?${new URLSearchParams({ call, job })}`, { method: "POST", timeout: false })
}

/**
 * Hands a call to drive, and gives its result. Throws if it fails or is cancelled.
 * @param {Bridge} bridge
 * @param {Call} call
 * @param {AbortSignal} signal
 * @param {(progress: Update) => unknown} onProgress
 * @returns {Promise<Update>}
 */
async function handOver(bridge, call, signal, onProgress) {
  const response = await fetch(`${bridge.url}/call`, { method: "POST", body: JSON.stringify(call), signal, timeout: false })
  let pending = ""
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    const lines = (pending + text).split("\n")
    pending = lines.pop()
    for (const line of lines) {
      /** @type {Update} */
      const update = JSON.parse(line)
      if (update.status === "succeeded") return update
      if (update.status !== "open") throw new Error(update.output || "The call was cancelled")
      await onProgress(update)
    }
  }
  throw new Error("drive went away")
}

/**
 * What a built-in asks permission for, as the real one does.
 * @param {string} tool
 * @param {Record<string, any>} input
 * @param {string} directory The project.
 * @returns {{action: string, resource: string, file?: string, outside?: string}}
 */
function permissionFor(tool, input, directory) {
  const action = ["write", "patch"].includes(tool) ? "edit" : tool
  const named = input.path ?? input.filePath
  if (named === undefined || !["read", "edit"].includes(action)) {
    return { action, resource: input.command ?? input.url ?? input.query ?? input.pattern ?? input.agent ?? input.subagent_type ?? input.id ?? input.name ?? "*" }
  }
  const file = path.resolve(directory, named)
  const relative = path.relative(directory, file)
  if (relative.startsWith("../")) return { action, file, resource: file, outside: path.join(path.dirname(file), "*") }
  return { action, file, resource: relative }
}

/**
 * The change that a write or an edit proposes, for the permission dialog.
 * @param {string} file
 * @param {Record<string, any>} input
 * @returns {{file: string, patch: string, additions: number, deletions: number, status: string}}
 */
function proposedChange(file, input) {
  /** @type {(text: string | undefined, sign: string) => string[]} */
  const signed = (text, sign) => (text ? text.replace(/\n$/, "").split("\n").map((line) => sign + line) : [])
  const exists = fs.statSync(file, { throwIfNoEntry: false })?.isFile()
  const removed = signed(input.oldString ?? (exists ? fs.readFileSync(file, "utf8") : ""), "-")
  const added = signed(input.newString ?? input.content, "+")
  const hunk = `@@ -${removed.length ? 1 : 0},${removed.length} +${added.length ? 1 : 0},${added.length} @@`
  const patch = [`--- ${file}`, `+++ ${file}`, hunk, ...removed, ...added, ""].join("\n")
  return { file, patch, additions: added.length, deletions: removed.length, status: exists ? "modified" : "added" }
}
