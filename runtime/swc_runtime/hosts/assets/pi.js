import { connect } from "./gate.js"

// A Pi that this one starts inherits the variable, and is held to the same run.
const PARENT = "SWC_PARENT_SESSION"

export default function (pi) {
  const [pid, inherited] = process.env[PARENT]?.split(" ") ?? []
  const parentId = pid === String(process.pid) ? undefined : inherited
  const refusals = new Map()
  let ask
  let briefing
  let hidden = []
  let wanted
  const own = {}

  async function forward(hook, event, ctx) {
    const sessionId = ctx.sessionManager.getSessionId()
    if (!parentId) process.env[PARENT] = `${process.pid} ${sessionId}`
    ask ??= connect("pi", ctx.cwd)
    const tools = [...pi.getActiveTools(), ...hidden]
    const reply = await ask({
      hook,
      event,
      context: { cwd: ctx.cwd, sessionId, parentId, hasUI: ctx.hasUI, tools },
    })
    if (reply.note) ctx.ui.notify(reply.note, "warning")
    if (reply.view && hook !== "tool_call" && hook !== "route") {
      hide(reply.view.hidden)
      if (wanted !== (wanted = JSON.stringify(reply.view.routes))) await route(ctx)
    }
    return reply
  }

  function hide(names) {
    const active = pi.getActiveTools()
    const shown = [...new Set([...active, ...hidden])].filter((name) => !names.includes(name))
    hidden = names
    if (shown.join() !== active.join()) pi.setActiveTools(shown)
  }

  /** Take the first of the state's routes that Pi has a model for. What it leaves open is the user's own. */
  async function route(ctx) {
    const { routes = [], problem } = (await forward("route", {}, ctx)).view ?? {}
    if (problem) ctx.ui.notify(problem, "warning")
    const before = { model: own.model ?? ctx.model, thinking: own.thinking ?? pi.getThinkingLevel() }
    const mine = (model) => model.provider === before.model?.provider
    const models = (await ctx.modelRegistry.getAvailable()).toSorted((a, b) => mine(b) - mine(a))
    for (const { model, thinking } of routes) {
      const named =
        models.find((each) => `${each.provider}/${each.id}` === model) ??
        models.find((each) => each.id === model)
      const next = model ? named : own.model
      if (model && !named) continue
      if (next && !(await pi.setModel(next))) continue
      if (next || thinking || own.thinking) pi.setThinkingLevel(thinking ?? before.thinking)
      own.model = model ? before.model : undefined
      own.thinking = model || thinking ? before.thinking : undefined
      return
    }
    if (routes.length)
      ctx.ui.notify(
        `swc: Pi has no model called ${routes.map((each) => each.model).join(" or ")}.`,
        "warning",
      )
  }

  const message = (content) => ({ customType: "swc", content, display: false })

  pi.on("input", async ({ source }, ctx) => {
    briefing = (await forward("input", { source }, ctx)).text
  })

  pi.on("before_agent_start", async (_event, ctx) => {
    // MCP tools may have joined since the prompt was typed.
    await forward("look", {}, ctx)
    return briefing ? { message: message(briefing) } : undefined
  })

  pi.on("session_compact", async (_event, ctx) => {
    const { text } = await forward("begin", {}, ctx)
    if (text) pi.sendMessage(message(text))
  })

  pi.on("tool_call", async (event, ctx) => {
    const { objection, text } = await forward("tool_call", event, ctx)
    if (objection === "deny") return { block: true, reason: text }
    if (objection && !(await ctx.ui.confirm("swc", text)))
      return { block: true, reason: `The user said no. ${text}` }
    if (event.toolName.startsWith("mcp__swc__"))
      event.input.swc_session = parentId ?? ctx.sessionManager.getSessionId()
  })

  pi.on("tool_result", async ({ toolName, toolCallId, input, content, isError }, ctx) => {
    const { text, view } = await forward(
      "tool_result",
      { toolName, toolCallId, input, content, isError },
      ctx,
    )
    const added = [text]
    // Pi has no MCP elicitation, so what the run waits for is asked here.
    for (const question of view?.questions ?? []) {
      const answer = (await ctx.ui.confirm("swc", question.text)) ? "approve" : "reject"
      const { stdout, stderr } = await pi.exec("swc", [answer, question.id], { cwd: ctx.cwd })
      added.push(`The user chose to ${answer}.\n${stdout}${stderr}`)
    }
    const blocks = added.filter(Boolean).map((text) => ({ type: "text", text }))
    return blocks.length ? { content: [...content, ...blocks] } : undefined
  })

  // A call to a hidden tool never reaches `tool_call`. The model is owed the reason.
  pi.on("tool_execution_start", async ({ toolName, toolCallId, args }, ctx) => {
    if (!hidden.includes(toolName)) return
    const { objection, text } = await forward("tool_call", { toolName, toolCallId, input: args }, ctx)
    if (objection) refusals.set(toolCallId, text)
  })

  pi.on("message_end", ({ message }) => {
    const text = refusals.get(message.toolCallId)
    if (refusals.delete(message.toolCallId))
      return { message: { ...message, content: [{ type: "text", text }] } }
  })

  pi.on("turn_end", async (_event, ctx) => void (await forward("look", {}, ctx)))

  pi.on("agent_before_settle", async ({ outcome }, ctx) => {
    if (parentId || outcome !== "completed") return
    const { objection, text } = await forward("agent_before_settle", {}, ctx)
    if (text && !objection) return { entries: [{ type: "custom_message", ...message(text) }], continue: true }
  })

  pi.on("session_shutdown", async ({ reason }, ctx) => {
    if (!parentId && (reason === "new" || reason === "fork")) await forward("session_shutdown", {}, ctx)
    hide([])
    ask?.close()
  })
}
