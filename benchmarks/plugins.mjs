// Time the plugins that `swc init` wrote in this folder, from the host's event to swc's verdict.
import { readFileSync } from "node:fs"

const [session, command] = process.argv.slice(2)
const load = (path) => import(`data:text/javascript,${encodeURIComponent(readFileSync(path, "utf8"))}`)

async function median(call) {
  const times = []
  for (let number = 0; number < 200; number++) {
    const began = performance.now()
    const objection = await call(`call-${number}`)
    times.push(performance.now() - began)
    if (objection) throw new Error(objection.reason)
  }
  return times.sort((a, b) => a - b)[times.length / 2]
}

const client = { session: { get: async () => ({ data: {} }) } }
const opencode = await (await load(".opencode/plugins/swc.js")).Swc({ client, directory: process.cwd() })

const pi = {}
;(await load(".pi/extensions/swc.js")).default({
  on: (name, handler) => (pi[name] = handler),
  getActiveTools: () => ["bash"],
})
const context = { cwd: process.cwd(), sessionManager: { getSessionId: () => session } }

const times = {
  opencode: await median((callID) =>
    opencode["tool.execute.before"]({ tool: "bash", sessionID: session, callID }, { args: { command } }),
  ),
  pi: await median((toolCallId) =>
    pi.tool_call({ toolName: "bash", toolCallId, input: { command } }, context),
  ),
}
console.log(JSON.stringify(times))
