import { connect } from "./gate.js"

// opencode.json refuses every tool under this key, so that a plugin that fails to load leaves no tool open.
const LOCK = "***"

const same = (one, other) => ["providerID", "modelID", "variant"].every((key) => one?.[key] === other[key])

export const Swc = async ({ client, directory }) => {
  const ask = connect("opencode", directory)
  const sessions = new Map()
  const admitted = new Map()
  const tools = new Set()
  let servers = []
  // A message would start a closing opencode again, and the lock that it leaves stalls the next for a minute.
  // `opencode run` closes as soon as its session is idle.
  let mayRemind = !process.argv.includes("run")

  async function sessionOf(id) {
    if (!sessions.has(id)) {
      const { data } = await client.session.get({ path: { id }, throwOnError: true })
      const root = data.parentID && ((await sessionOf(data.parentID)).root ?? data.parentID)
      if (!sessions.has(id)) sessions.set(id, { root })
    }
    return sessions.get(id)
  }

  async function forward(hook, input, output) {
    const session = await sessionOf(input.sessionID)
    const context = { cwd: directory, parentId: session.root, servers, tools: [...tools] }
    const reply = await ask({ hook, input, output, context })
    if (reply.view && hook !== "route") session.view = reply.view
    if (reply.note) tell(reply.note)
    return reply
  }

  function tell(message) {
    client.tui.showToast({ body: { message, variant: "warning" } }).catch(() => {})
  }

  /** Return the first of the state's routes that opencode has a model for, or else the user's own choice. */
  async function routeOf(sessionID, session) {
    const { view } = await forward("route", { sessionID })
    const routes = view?.routes ?? []
    if (view?.problem) tell(view.problem)
    if (!routes.some((route) => route.model))
      return { ...session.own, variant: routes[0]?.thinking ?? session.own.variant }
    const { data } = await client.config.providers()
    const own = (provider) => provider.id === session.own.providerID
    const models = data.providers
      .toSorted((a, b) => own(b) - own(a))
      .flatMap(({ id, models }) => Object.keys(models).map((modelID) => ({ providerID: id, modelID })))
    for (const { model, thinking } of routes) {
      const found =
        models.find((each) => `${each.providerID}/${each.modelID}` === model) ??
        models.find((each) => each.modelID === model)
      if (found) return { ...found, variant: thinking ?? undefined }
    }
    tell(`swc: opencode has no model called ${routes.map((route) => route.model).join(" or ")}.`)
    return session.own
  }

  /** Add a message of swc's own, which is the only way to change the model within a turn. */
  async function say(id, text, noReply) {
    const session = await sessionOf(id)
    const { variant, ...model } = session.route
    const { agent, system } = session
    const parts = [{ type: "text", text, synthetic: true, metadata: { swc: true } }]
    const body = { noReply, agent, system, tools: session.tools, model, variant, parts }
    await client.session[noReply ? "prompt" : "promptAsync"]({ path: { id }, body })
  }

  async function after(input, output) {
    admitted.delete(input.callID)
    const { text } = await forward("tool.execute.after", input, output)
    const session = await sessionOf(input.sessionID)
    const wanted = JSON.stringify(session.view?.routes)
    if (session.own && wanted !== session.wanted) {
      session.wanted = wanted
      const route = await routeOf(input.sessionID, session)
      const differs = !same(session.route, route)
      session.route = route
      if (differs) await say(input.sessionID, "Carry on in the workflow's current state.", true)
    }
    return text
  }

  return {
    config: async (config) => {
      for (const owner of [config, ...Object.values(config.agent ?? {})]) delete owner?.permission?.[LOCK]
      servers = Object.keys(config.mcp ?? {})
    },

    dispose: async () => {
      mayRemind = false
      ask.close()
    },

    "tool.definition": async ({ toolID }) => void tools.add(toolID),

    "chat.message": async ({ sessionID }, { message, parts }) => {
      if (parts.some((part) => part.metadata?.swc)) return
      const source = parts.every((part) => part.synthetic) ? "extension" : "person"
      const { text } = await forward("chat.message", { sessionID, source })
      const session = await sessionOf(sessionID)
      const { agent, system, model } = message
      // The terminal sends back the last model used, which is no choice of the user's if swc made it.
      const ours = same(session.route, model)
      Object.assign(session, { agent, system, tools: message.tools, own: ours ? session.own : model })
      session.wanted = JSON.stringify(session.view?.routes)
      session.aborted = false
      message.model = session.route = await routeOf(sessionID, session)
      if (!text) return
      const id = `${parts.at(-1)?.id ?? `prt_${message.id}`}swc`
      parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true })
    },

    "chat.params": async ({ sessionID, agent, message }) => {
      const session = await sessionOf(sessionID)
      if (agent !== session.agent) return
      await forward("look", { sessionID })
      const hidden = (session.view?.hidden ?? []).map((name) => [name, false])
      message.tools = { ...session.tools, ...Object.fromEntries(hidden) }
    },

    "shell.env": async ({ sessionID }, output) => {
      const view = sessions.get(sessionID)?.view
      for (const name of view?.unset ?? []) output.env[name] = undefined
      Object.assign(output.env, view?.env)
    },

    "tool.execute.before": async (input, output) => {
      const { view, root } = await sessionOf(input.sessionID)
      const { args } = output
      // A call to a hidden tool arrives under this name. The model is owed the reason.
      const hidden = input.tool === "invalid" && view?.hidden.includes(args.tool)
      const asked = hidden ? [{ ...input, tool: args.tool }, { args: {} }] : [input, output]
      const { objection, text } = await forward("tool.execute.before", ...asked)
      if (objection) throw new Error(text)
      if (input.tool.startsWith("swc_")) args.swc_session = root ?? input.sessionID
      admitted.set(input.callID, { ...input, args })
    },

    "tool.execute.after": async (input, output) => {
      const text = await after(input, { output: output.output, content: output.content })
      if (text && output.content) output.content.push({ type: "text", text })
      else if (text) output.output += `\n\n${text}`
    },

    event: async ({ event: { type, properties } }) => {
      const { part, sessionID = properties.info?.id } = properties
      const session = sessions.get(sessionID)
      if (part?.state?.status === "error" && admitted.has(part.callID)) {
        await after(admitted.get(part.callID), { output: part.state.error, isError: true })
      } else if (type === "session.error" && session) {
        session.aborted = true
      } else if (type === "session.compacted" && session?.own) {
        const { text } = await forward("begin", { sessionID })
        if (text) await say(sessionID, text, true)
      } else if (type === "session.idle" && mayRemind && session?.own && !session.root && !session.aborted) {
        const { objection, text } = await forward(type, { sessionID })
        if (text && !objection && mayRemind) await say(sessionID, text, false)
      } else if (type === "session.deleted" && session && !session.root) {
        await forward(type, { sessionID })
      }
    },
  }
}
