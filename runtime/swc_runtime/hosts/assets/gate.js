// Written by `swc init`, which replaces any change. It forwards the host's events to `swc hook`.
import { spawn } from "node:child_process"
import { createInterface } from "node:readline"

const PATIENCE_MS = 120_000

/**
 * Return `ask(payload)`, which resolves to swc's reply and never rejects: a broken gate is a refusal.
 * One process answers a line for each line, so that no call waits for Python to start.
 */
export function connect(host, cwd) {
  let gate

  function open() {
    const child = spawn("swc", ["hook", host, "--lines"], { cwd, stdio: ["pipe", "pipe", "ignore"] })
    const waiting = []
    const opened = { child, waiting, close }
    function close(cause) {
      if (gate === opened) gate = undefined
      child.kill()
      const text = `swc could not judge this call (${cause}). Ask the user to run \`swc doctor\`.`
      for (const answer of waiting.splice(0)) answer({ objection: "deny", text, note: text })
    }
    child.on("error", (error) => close(error.message))
    child.on("close", (status) => close(`\`swc hook\` ended with status ${status}`))
    child.stdin.on("error", () => close("`swc hook` is not listening"))
    createInterface({ input: child.stdout }).on("line", (line) => {
      try {
        const reply = JSON.parse(line)
        if (!("objection" in reply)) throw new Error("its answer has no verdict")
        waiting.shift()(reply)
      } catch (error) {
        close(error.message)
      }
    })
    // An idle gate must not keep the host from exiting.
    for (const handle of [child, child.stdin, child.stdout]) handle.unref?.()
    return opened
  }

  const ask = (payload) =>
    new Promise((resolve) => {
      const { child, waiting, close } = (gate ??= open())
      const timer = setTimeout(close, PATIENCE_MS, "it did not answer in time")
      waiting.push((reply) => {
        clearTimeout(timer)
        resolve(reply)
      })
      child.stdin.write(`${JSON.stringify(payload)}\n`)
    })
  return Object.assign(ask, { close: () => gate?.child.stdin.end() })
}
