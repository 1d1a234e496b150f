import { recordOwnHook } from '../../../engine/hooks/record.ts'
import { LIMITS } from '../../../model/limits.ts'
import type { Input } from '../../../ui/terminal/command.ts'

export async function run({ env, words: [client] }: Input): Promise<undefined> {
  if (process.stdin.isTTY) return
  const chunks: Buffer[] = []
  let bytes = 0
  // Read to the end, or the client would meet a broken pipe.
  for await (const chunk of process.stdin) {
    if (bytes < LIMITS.lineBytes) chunks.push(chunk)
    bytes += chunk.length
  }
  if (bytes > 0) await recordOwnHook(env, client, Buffer.concat(chunks))
}
