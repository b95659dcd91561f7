// Keeps OpenCode's file tools inside a workspace. OpenCode's own check goes by
// a path's spelling, and takes the whole of a git repository for inside.
// drive puts the constants "workspace" and "loadedFile" before this, and an export after it.

import fs from "node:fs"
import os from "node:os"
import path from "node:path"

const maxLinks = 40

/**
 * Where a path really leads, even if its end does not exist yet.
 * @param {string} file absolute
 * @returns {string}
 */
function follow(file) {
  const names = file.split("/")
  let place = "/"
  for (let links = 0; names.length > 0; ) {
    const next = path.join(place, names.shift())
    let target
    try {
      target = fs.readlinkSync(next)
    } catch {
      place = next
      continue
    }
    if (++links > maxLinks) throw new Error(`${file} is a loop of links.`)
    if (path.isAbsolute(target)) place = "/"
    names.unshift(...target.split("/"))
  }
  return place
}

/**
 * Throws if a call names a path outside the workspace.
 * @param {Record<string, unknown> | undefined} input
 */
function guard(input) {
  const patched = String(input?.patchText ?? "").matchAll(/^\s*\*\*\* (?:\w+ File|Move to):(.*)$/gm)
  for (const name of [input?.path, input?.filePath, input?.workdir, ...Array.from(patched, (match) => match[1].trim())]) {
    if (typeof name !== "string") continue
    const expanded = name.replace(/^~(?=\/|$)/, os.homedir())
    const whole = path.isAbsolute(expanded) ? expanded : `${workspace}/${expanded}`
    // A tool may or may not drop "link/.." before it opens the file.
    for (const place of [follow(whole), follow(path.resolve(whole)), follow(path.resolve(workspace, name))]) {
      if (path.relative(workspace, place).split("/")[0] === "..") throw new Error(`${name} is outside the workspace, so it is denied.`)
    }
  }
}

const fences = {
  1: async () => {
    fs.writeFileSync(loadedFile, "")
    return { "tool.execute.before": async (_, call) => guard(call.args) }
  },
  2: {
    id: "drive-fence",
    /** @param {import("@opencode/plugin").Plugin.Context} ctx */
    async setup(ctx) {
      await ctx.tool.hook("execute.before", (call) => guard(call.input))
      fs.writeFileSync(loadedFile, "")
    },
  },
}
