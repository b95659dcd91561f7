// The half of drive's plugin that is for OpenCode 2.
import { execFileSync } from "node:child_process"
import { createHash } from "node:crypto"

/**
 * @typedef {import("@opencode/plugin").Plugin.Context} Context
 * @typedef {import("@opencode/plugin/promise/tool").ToolContext} ToolContext
 * @typedef {import("@opencode/plugin/promise/tool").Info["execute"]} Execute
 */

/** How much of a running command's output the TUI keeps. */
const SHOWN_OUTPUT = 1 << 20

/**
 * Stands in for the shell: prints what comes down a pipe, then exits as told.
 */
const STAND_IN = `#!/bin/sh
cat "$DRIVE_CALL/output"
exit "$(cat "$DRIVE_CALL/exit" 2>/dev/null || echo 1)"
`

/**
 * Controls the shell tool. The built-in stays, with a stand-in for the shell
 * program, so permissions, live output, exit codes and background jobs are real.
 */
class ShellControl {
  /**
   * The hook that swaps the shell is not told the call, so each call passes it
   * a timeout that no real one has, as a ticket.
   * @type {Map<number, {folder: string, timeout: number}>}
   */
  tickets = new Map()
  nextTicket = 2 ** 40

  /** @param {Bridge} bridge */
  constructor(bridge) {
    this.bridge = bridge
  }

  /** @param {import("@opencode/plugin/promise/shell").ShellCreateBefore} shell */
  swap(shell) {
    const ticket = this.tickets.get(shell.timeout)
    if (!ticket) return
    this.tickets.delete(shell.timeout)
    shell.timeout = ticket.timeout
    shell.shell = path.join(ticket.folder, "bash")
    shell.env.DRIVE_CALL = ticket.folder
  }

  /**
   * @param {Execute} builtin
   * @returns {Execute}
   */
  wrap(builtin) {
    return async (input, context) => {
      const folder = fs.mkdtempSync(path.join(this.bridge.folder, "call-"))
      fs.writeFileSync(path.join(folder, "bash"), STAND_IN, { mode: 0o755 })
      execFileSync("mkfifo", [path.join(folder, "output")])
      const timeout = this.nextTicket++
      this.tickets.set(timeout, { folder, timeout: input.timeout ?? 0 })

      const ended = new AbortController()
      /** @type {{update?: Update, failure?: Error, shellID?: string}} */
      const outcome = {}
      // The built-in reports progress once, when it has permission and the stand-in runs.
      const progress = async (/** @type {{shellID: string}} */ started) => {
        await context.progress(started)
        outcome.shellID = started.shellID
        void this.feed(folder, { id: context.id, tool: "shell", session: context.sessionID, input }, ended.signal, outcome)
      }
      let result
      try {
        result = await builtin({ ...input, timeout }, { ...context, progress })
      } finally {
        if (result?.output.status !== "running") ended.abort()
        else this.background.set(outcome.shellID, ended)
      }
      if (outcome.failure) throw outcome.failure
      return outcome.update ? withOutput(result, outcome.update.output) : result
    }
  }

  /**
   * Commands that went to the background, by shell id, and how to cancel each one's call.
   * @type {Map<string, AbortController>}
   */
  background = new Map()

  /** @param {string} shellID A shell that has exited or was removed. */
  ended(shellID) {
    this.background.get(shellID)?.abort()
    this.background.delete(shellID)
  }

  /**
   * Plays a call's updates through the stand-in. outcome.update is set only if
   * what went through is not the result alone.
   * @param {string} folder
   * @param {Call} call
   * @param {AbortSignal} signal
   * @param {{update?: Update, failure?: Error, shellID?: string}} outcome
   */
  async feed(folder, call, signal, outcome) {
    const pipe = await fs.promises.open(path.join(folder, "output"), "w")
    let shown = ""
    let replaced = false
    // The TUI only ever appends. Output is replaced by pushing the old out of what it keeps.
    const show = async (/** @type {string} */ output) => {
      const grows = output.startsWith(shown)
      replaced ||= !grows
      const gap = call.input.background ? "\n" : " ".repeat(SHOWN_OUTPUT)
      await pipe.writeFile(grows ? output.slice(shown.length) : gap + output)
      shown = output
    }
    try {
      const update = await handOver(this.bridge, call, signal, (progress) => show(progress.output))
      await show(update.output)
      if (replaced) outcome.update = update
      fs.writeFileSync(path.join(folder, "exit"), String(update.exit))
    } catch (error) {
      if (!signal.aborted) {
        outcome.failure = error
        // In the foreground the call itself fails with the message, and the TUI would show this copy only if it happened to poll.
        const detached = call.input.background || this.background.has(outcome.shellID)
        if (detached) await pipe.writeFile(shown ? `\n${error.message}` : error.message).catch(() => {})
      }
    } finally {
      await pipe.close()
    }
  }
}

/**
 * Runs the real shell, waits for a line down a pipe, and then ends as that shell did. It first drops the command from its
 * arguments, so that pkill does not find it. Only sh's own remark, such as "Terminated", tells a signal from an exit code
 * above 128. It makes none for SIGINT and SIGPIPE, which become such codes.
 */
const HOLDER = `#!/bin/sh
for command; do export DRIVE_COMMAND="$command"; done
[ $# = 0 ] || exec /bin/sh "$0"
exec 3>&2 2>"$0.remark"
(set -- "$DRIVE_SHELL" -c "$DRIVE_COMMAND"; unset DRIVE_SHELL DRIVE_COMMAND; exec "$@" 2>&3 3>&-)
status=$?
read -r line <"\${0%/*}/release"
[ -s "$0.remark" ] && kill -s "$(kill -l $status)" $$
exit $status
`

/** Stands for a call's id in the name of the pipe that holds the next command typed after "!". */
const NEXT_TYPED = "!"

/** Keeps the commands of "holdJob" and "holdCommand" from ending until they are released. */
class JobHolds {
  /** @type {{call: {id: string, input: {command?: string}}, folder?: string}[]} The calls whose shell has not been made yet. */
  due = []

  /** @param {Bridge} bridge */
  constructor(bridge) {
    this.bridge = bridge
  }

  /**
   * drive has left a pipe for each command that is held. Asking it instead would take time, and change the order of a reply's calls.
   * @param {string} id
   * @returns {string | undefined} The new folder that has the pipe, if there is one.
   */
  claim(id) {
    const pipe = path.join(this.bridge.folder, `hold-${createHash("sha256").update(id).digest("hex")}`)
    if (!fs.existsSync(pipe)) return undefined
    const folder = fs.mkdtempSync(path.join(this.bridge.folder, "call-"))
    fs.renameSync(pipe, path.join(folder, "release"))
    return folder
  }

  /** @param {{id: string, input: {command?: string}}} call One of shell that is about to run. */
  notice(call) {
    this.due.push({ call, folder: this.claim(call.id) })
  }

  /** @param {string} id That of a call that has ended. */
  forget(id) {
    this.due = this.due.filter(({ call }) => call.id !== id)
  }

  /** @param {import("@opencode/plugin/promise/shell").ShellCreateBefore} shell */
  swap(shell) {
    const at = this.due.findIndex(({ call }) => call.input.command === shell.command)
    const folder = at < 0 ? this.claim(NEXT_TYPED) : this.due.splice(at, 1)[0].folder
    if (!folder) return
    shell.env.DRIVE_SHELL = shell.shell
    shell.shell = path.join(folder, path.basename(shell.shell)) // OpenCode goes by that name.
    fs.writeFileSync(shell.shell, HOLDER, { mode: 0o755 })
  }
}

/**
 * The shell tool's result, with other output.
 * @param {{output: object, content: Content[], metadata: object}} result
 * @param {string} output
 */
function withOutput(result, output) {
  const text = output || "(no output)"
  return {
    output: { ...result.output, output: text, truncated: false },
    content: [{ type: "text", text }, ...result.content.slice(1)],
    metadata: { ...result.metadata, truncated: false },
  }
}

/**
 * A patch as one write or edit for each file that it names.
 * @param {string} text
 * @returns {{path: string, movedTo?: string, oldString?: string, newString: string}[]}
 */
function editsOf(text) {
  const files = text.replaceAll("\r\n", "\n").matchAll(/^\*\*\* (Add|Update|Delete) File: (.+)((?:\n(?!\*\*\* \w+ File: ).*)*)/gm)
  return [...files].map(([, verb, name, body]) => {
    const side = (/** @type {string} */ sign) => body.split("\n").flatMap((line) => (line[0] === sign ? [line.slice(1)] : [])).join("\n")
    const movedTo = body.match(/^\*\*\* Move to: (.+)/m)?.[1].trim()
    return { path: name.trim(), movedTo, oldString: verb === "Update" ? side("-") : undefined, newString: side("+") }
  })
}

/**
 * Asks for what the real tool would, and gives the metadata of a change to files.
 * @param {Context} ctx
 * @param {ControlledTool} tool
 * @param {Record<string, any>} input
 * @param {ToolContext} context
 */
async function askPermission(ctx, tool, input, { sessionID, agent, messageID, id }) {
  if (tool.name === "execute") return // The real one never asks.
  const asker = { sessionID, agent, source: { type: "tool", messageID, id } }
  const edits = tool.name === "patch" ? editsOf(input.patchText) : []
  const wants = (edits.length ? edits : [input]).map((part) => ({
    part,
    ...(tool.builtin ? permissionFor(tool.name, part, ctx.location.directory) : { action: tool.name, resource: "*" }),
  }))
  const moves = edits.flatMap(({ movedTo }) => (movedTo ? [permissionFor(tool.name, { path: movedTo }, ctx.location.directory)] : []))
  const all = [...wants, ...moves]
  for (const { outside } of all) {
    if (outside) await ctx.permission.assert({ ...asker, action: "external_directory", resources: [outside], save: [outside] })
  }
  const [{ action, file }] = wants
  const change = file && action === "edit" ? { files: wants.map((want) => ({ ...proposedChange(want.file, want.part), file: want.resource })) } : undefined
  await ctx.permission.assert({ ...asker, action, resources: all.map((want) => want.resource), save: ["*"], metadata: change ?? input })
  return change
}

/**
 * The execute function of any other controlled tool.
 * @param {Context} ctx
 * @param {Bridge} bridge
 * @param {ControlledTool} tool
 * @returns {Execute}
 */
function controlled(ctx, bridge, tool) {
  return async (input, context) => {
    const change = await askPermission(ctx, tool, input, context)
    const call = { id: context.id, tool: tool.name, session: context.sessionID, input }
    const update = await handOver(bridge, call, context.signal, (progress) => context.progress({ output: progress.output, ...progress.metadata }))
    const text = update.output || (update.structured === undefined || update.content ? "" : JSON.stringify(update.structured))
    return {
      content: [...(text || !update.content ? [{ type: "text", text }] : []), ...(update.content ?? [])],
      metadata: { ...change, ...update.metadata },
      ...(tool.outputSchema && { output: update.structured }),
    }
  }
}

/**
 * Controlled in place of execute, which OpenCode makes anew for each request.
 * It takes that name in the request, and in the hooks that follow a call.
 */
const EXECUTE_DOUBLE = "drive--execute"

/**
 * Never called. It carries the description and schema of patch past the hook
 * with which OpenCode withholds that tool from all but GPT models.
 */
const PATCH_DOUBLE = "drive--patch"

/**
 * A call goes to the tool whose entry an object is, under whatever key. With a new object, it goes by the key.
 * @param {{tools: Record<string, {description: string, input: object}>}} request
 */
function offerDoubles({ tools }) {
  if (tools[EXECUTE_DOUBLE] && tools.execute) tools.execute = Object.assign(tools[EXECUTE_DOUBLE], tools.execute)
  if (tools[PATCH_DOUBLE]) tools.patch ??= { ...tools[PATCH_DOUBLE] }
  delete tools[EXECUTE_DOUBLE]
  delete tools[PATCH_DOUBLE]
}

/** @param {{tool: string, error?: {message: string}}} call One that has ended. */
function nameAsExecute(call) {
  if (call.tool !== EXECUTE_DOUBLE) return
  call.tool = "execute"
  if (call.error) call.error.message = call.error.message.replace(EXECUTE_DOUBLE, call.tool)
}

export default {
  id: "drive",
  /** @param {Context} ctx */
  async setup(ctx) {
    const bridge = readBridge()
    keepConnections()
    const shells = new ShellControl(bridge)
    const holds = new JobHolds(bridge)
    const closed = new AbortController()
    let set = await nextTools(bridge, 0)

    await ctx.session.hook("model.request", (request) => {
      if (!bridge.realModel) request.headers["x-drive-kind"] = request.kind
    })
    await ctx.session.hook("retry", (retry) => {
      if (bridge.realModel || bridge.realRetries) return
      if (retry.decision.retry && retry.error.retryAfterMs === undefined) retry.decision = { retry: true, delay: 0 }
    })
    await ctx.shell.hook("create.before", (shell) => {
      shells.swap(shell)
      holds.swap(shell)
    })
    for (const request of ["context", "compaction", "generate"]) await ctx.session.hook(request, offerDoubles)
    /** @type {Set<string>} The running calls of execute. The tools that its code calls have the same id. */
    const executing = new Set()
    await ctx.tool.hook("execute.before", async (call) => {
      if (call.tool === "execute") executing.add(call.id)
      if (call.tool === "subagent") await awaitLeave(bridge, "subagent", call.id)
      if (call.tool === "shell") holds.notice(call)
    })
    await ctx.tool.hook("execute.after", async (call) => {
      nameAsExecute(call)
      if (call.tool === "execute") executing.delete(call.id)
      const { status, shellID } = call.result?.metadata ?? {}
      if (executing.has(call.id)) return
      holds.forget(call.id)
      await awaitLeave(bridge, "result", call.id, status === "running" ? shellID : "")
    })
    await ctx.tool.transform((tools) => {
      for (const tool of set.tools) {
        if (!tool.builtin) {
          const { name, description, inputSchema: input = { type: "object", properties: {} }, outputSchema: output } = tool
          tools.add({ name, description, input, output, options: { codemode: false }, execute: controlled(ctx, bridge, tool) })
          continue
        }
        if (tool.name === "execute") {
          const input = { type: "object", properties: { code: { type: "string" } }, required: ["code"] }
          const options = { codemode: false, permission: "execute" }
          tools.add({ name: EXECUTE_DOUBLE, description: tool.name, input, options, execute: controlled(ctx, bridge, tool) })
          continue
        }
        tools.update(tool.name, (builtin) => {
          if (tool.name === "shell") builtin.execute = shells.wrap(builtin.execute)
          else Object.assign(builtin, { execute: controlled(ctx, bridge, tool), output: undefined })
        })
        if (tool.name === "patch") tools.add({ ...tools.get(tool.name), name: PATCH_DOUBLE })
      }
    })

    const followTools = async () => {
      for (;;) {
        set = await nextTools(bridge, set.version, closed.signal)
        await ctx.tool.reload()
      }
    }
    const followShells = async () => {
      for await (const event of ctx.event.subscribe({ signal: closed.signal })) {
        if (event.type === "shell.exited" || event.type === "shell.deleted") shells.ended(event.data.id)
      }
    }
    // Both end when the project or drive closes.
    void Promise.allSettled([followTools(), set.tools.some((tool) => tool.name === "shell") && followShells()])
    return () => closed.abort()
  },
}
