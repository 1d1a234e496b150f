// Git's answers on merge risks, kept on disk, since a status bar starts a new process every few seconds.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Failure } from '../../model/errors.ts'
import { hashOf } from '../../model/hash.ts'
import { object } from '../../model/json.ts'
import { dataFolder } from '../../system/environment.ts'
import { fileSignature, readObject, readText } from '../../system/files.ts'
import { gitFoldersOf } from '../../system/git.ts'
import type { Perch } from '../perch.ts'

export interface Question {
  /** What is asked. */
  key: string[]
  /** Differs once the answer may. */
  signature: string
}

/** `found` is null where git could not tell, which holds until `retryAt`. */
interface Answer {
  signature: string
  found: unknown
  retryAt?: number
}

const RETRY_MS = 60_000
const ANSWERS_KEPT = 2000

/** For one poll. */
export class GitAnswers {
  readonly #file: string
  readonly #now: () => number
  readonly #kept: Record<string, unknown>
  readonly #fresh: Record<string, Answer> = {}

  constructor({ env, now }: Perch) {
    this.#file = join(dataFolder(env), 'merges.json')
    this.#now = now
    this.#kept = readObject(this.#file) ?? {}
  }

  /** In the order of `questions`. `ask` gets only those with no answer that still holds, and answers in their order. */
  async to<Asked extends Question>(questions: Asked[], ask: (some: Asked[]) => Promise<unknown[]>): Promise<unknown[]> {
    const keyOf = ({ key }: Question): string => digest(key.join('\0'))
    const outdated = questions.filter((question) => {
      const { signature, retryAt } = object(this.#kept[keyOf(question)])
      return signature !== digest(question.signature) || Number(retryAt) <= this.#now()
    })
    if (outdated.length > 0) {
      const found = await ask(outdated).catch((error) => {
        if (!(error instanceof Failure)) throw error
      })
      for (const [index, question] of outdated.entries())
        this.#fresh[keyOf(question)] = {
          signature: digest(question.signature),
          found: found?.[index] ?? null,
          ...(!found && { retryAt: this.#now() + RETRY_MS }),
        }
    }
    return questions.map(keyOf).map((key) => (this.#fresh[key] ?? object(this.#kept[key])).found)
  }

  /** A file that is lost or half written only has git asked again. */
  save(): void {
    if (Object.keys(this.#fresh).length === 0) return
    const answers = [...Object.entries(this.#kept).filter(([key]) => !this.#fresh[key]), ...Object.entries(this.#fresh)]
    try {
      writeFileSync(this.#file, JSON.stringify(Object.fromEntries(answers.slice(-ANSWERS_KEPT))), { mode: 0o600 })
    } catch {}
  }
}

/** So that the file names no path, and `forget` has nothing to remove from it. */
const digest = (text: string): string => hashOf(text).join(' ')

/** Differs once HEAD is at another commit, or other files are ignored. */
export function headSignature(checkout: string): string {
  const { own, shared } = gitFoldersOf(checkout)
  const head = readText(join(own, 'HEAD')) ?? ''
  const ref = /^ref: (.+)/.exec(head)?.[1]
  const tip = ref && (readText(join(shared, ref)) ?? fileSignature(join(shared, 'packed-refs')))
  const others = [
    join(shared, 'reftable'),
    join(own, 'reftable'),
    join(shared, 'info/exclude'),
    join(checkout, '.gitignore'),
  ]
  return [head, tip, fileSignature(...others)].join()
}
