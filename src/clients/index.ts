import { claude } from './claude/index.ts'
import { claudeMem } from './claude-mem/index.ts'
import type { Client, NoteTaker } from './client.ts'
import { codex } from './codex/index.ts'
import { copilot } from './copilot/index.ts'
import { cursor } from './cursor/index.ts'
import { gemini } from './gemini/index.ts'
import { kiro } from './kiro/index.ts'
import { opencode } from './opencode/index.ts'
import { pi } from './pi/index.ts'
import { qoder } from './qoder/index.ts'
import { qoderwork } from './qoderwork/index.ts'
import { qwen } from './qwen/index.ts'

export const CLIENTS: readonly Client[] = [
  claude,
  codex,
  copilot,
  opencode,
  pi,
  gemini,
  qwen,
  cursor,
  kiro,
  qoder,
  qoderwork,
]

export const NOTE_TAKERS: readonly NoteTaker[] = [claudeMem]

/** An agent that only posts hooks goes by its own name. */
export function labelOf(name: string): string {
  return CLIENTS.find((client) => client.name === name)?.label ?? name
}
