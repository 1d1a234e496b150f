// The `blame` tool's replies. They have no line of the file: an agent reads that with its own tools and permissions.
import type { Engine } from '../../engine/engine.ts'
import { askingIn, blameCommit, blameFile, type FileBlame } from '../../features/blame/public.ts'
import { grouped } from '../../model/conversation/item.ts'
import { UsageError } from '../../model/errors.ts'
import { type Environment, expandPath } from '../../system/environment.ts'
import { brief, listReply } from './replies.ts'

interface Question {
  path?: string | undefined
  line?: number | undefined
  commit?: string | undefined
}

type Stretch = Pick<FileBlame, 'how' | 'prompt'> & { from: number; to: number }

const STRETCHES = 10

export async function blameReply(engine: Engine, env: Environment, { path, line, commit }: Question): Promise<string> {
  if (commit === undefined && path === undefined) throw new UsageError("give a file's path, or a commit")
  if (commit !== undefined && line !== undefined) throw new UsageError('give a line or a commit, not both')
  const asking = await askingIn(engine, false)
  const place = expandPath(env, path ?? '.')
  if (commit !== undefined) {
    const { sha, lines, sessions } = await blameCommit(asking, place, commit)
    const listed = sessions.map(({ session, lines, how, prompt }) => ({ ...brief(session), lines, how, prompt }))
    return listReply(listed, listed.length, asking.warnings, { sha, lines })
  }
  const lines = await blameFile(asking, place, line)
  const bySession = grouped(lines, ({ session }) => (session ? `${session.client} ${session.id}` : undefined))
  const listed = [...bySession.values()]
    .sort((a, b) => b.length - a.length)
    .flatMap((own) => {
      const [session, stretches] = [own[0]?.session, stretchesOf(own)]
      const found = {
        lines: own.length,
        stretches: stretches.slice(0, STRETCHES),
        moreStretches: stretches.length > STRETCHES,
      }
      return session ? { ...brief(session), ...found } : []
    })
  return listReply(listed, listed.length, asking.warnings, { lines: lines.length })
}

/** Neighbouring lines that one prompt led to. */
function stretchesOf(lines: FileBlame[]): Stretch[] {
  const stretches: Stretch[] = []
  for (const { line, how, prompt } of lines) {
    const last = stretches.at(-1)
    if (last?.to === line - 1 && last.how === how && last.prompt === prompt) last.to = line
    else stretches.push({ from: line, to: line, how, prompt })
  }
  return stretches
}
