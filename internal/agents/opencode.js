// Written by reviewer agent-hook install, which replaces this file when it runs again.
// When a turn ends, it hands the open findings to the agent as a new message.
import { exec } from "node:child_process"

const command = "COMMAND"

// newFindings returns the hook's message, or nothing if there is none or the hook has failed.
function newFindings(cwd) {
  return new Promise((resolve) => {
    const hook = exec(command, { cwd, timeout: 30_000 }, (_, stdout) => {
      try {
        resolve(JSON.parse(stdout).reason)
      } catch {
        resolve()
      }
    })
    hook.stdin.on("error", () => {})
    hook.stdin.end(JSON.stringify({ cwd }))
  })
}

export const Reviewer = async ({ client, directory }) => {
  // `opencode run` exits with its first turn, so it would use findings up without reading them.
  if (process.argv.slice(2).includes("run")) return {}

  const turns = new Map() // by session: the message that began the user's current turn
  const forced = new Set() // the sessions whose next message is ours

  return {
    "chat.message": async ({ sessionID }, { message }) => {
      if (!forced.delete(sessionID)) turns.set(sessionID, message)
    },
    event: async ({ event }) => {
      const id = event.properties?.sessionID
      const turn = turns.get(id)
      if (event.type === "session.error") {
        // An abort is one too.
        turns.delete(id)
        forced.delete(id)
      }
      if (event.type !== "session.idle" || !turn) return
      turns.delete(id)

      const session = await client.session.get({ path: { id } })
      if (session.data?.parentID) return // a subagent
      const text = await newFindings(directory)
      if (!text) return
      forced.add(id)
      // The same agent goes on, so that one which may only plan does not start to edit.
      const body = { agent: turn.agent, model: turn.model, parts: [{ type: "text", text }] }
      const sent = await client.session.promptAsync({ path: { id }, body }).catch((error) => ({ error }))
      if (sent?.error) forced.delete(id) // the next message is then the user's
    },
  }
}
