// Work that a drive makes up as it goes, for Claude Code's and Codex's models alike. Each line of
// ~/.lab-out/tasks.jsonl is { prompt, steps }, and a step is one of:
//   { run, needsApproval }   { write, text }   { edit, from, to }   { say }   { fail }, an HTTP status
//   { tool, input }, for Claude Code only
// Paths are relative to the session's folder. For Codex, `from` and `to` are whole lines.
import { existsSync, readFileSync } from 'node:fs'

const FILE = `${process.env.HOME}/.lab-out/tasks.jsonl`

export function taskFor(prompt) {
  const lines = existsSync(FILE) ? readFileSync(FILE, 'utf8').trim().split('\n') : []
  return lines.map((line) => JSON.parse(line)).findLast((task) => prompt.includes(task.prompt))
}
