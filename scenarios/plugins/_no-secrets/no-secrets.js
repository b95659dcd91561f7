// Stops the read tool from opening .env files.
export default {
  id: "no-secrets",
  /** @param {import("@opencode/plugin").Plugin.Context} ctx */
  async setup(ctx) {
    await ctx.tool.hook("execute.before", (call) => {
      if (call.tool === "read" && /(^|\/)\.env$/.test(call.input.path)) throw new Error("Reading .env is not allowed")
    })
  },
}
