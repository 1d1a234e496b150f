// Gathers one reading's events by part, on top of what the store has of each.
import type { PartRef, SessionEvent } from '../core/events.ts'
import { LIMITS } from '../core/limits.ts'
import { applyEvent, type Draft, newDraft } from '../core/part.ts'
import type { PartUpdate } from '../store/batch.ts'
import { chunkEntries, packChunks, smallLastChunk } from '../store/chunks.ts'
import { hasTranscript, storedPart } from '../store/parts.ts'
import type { Store } from '../store/store.ts'

interface Open {
  ref: PartRef
  /** Null for a part that is not kept. */
  draft: Draft | null
  stored: number | undefined
}

/** What is being read. */
interface Origin {
  /** Undefined for a source that is new to the store. */
  source: { key: number; generation: number } | undefined
  /** True when the events follow those of the last reading, false when they are the source from its start. */
  continues: boolean
  modifiedAt: number
}

export class Drafts {
  readonly #store: Store
  readonly #client: string
  readonly #continues: { key: number; generation: number } | undefined
  readonly #open = new Map<string, Open>()
  #last: Open | undefined

  constructor(store: Store, client: string, { source, continues }: Origin) {
    this.#store = store
    this.#client = client
    this.#continues = continues ? source : undefined
  }

  readonly emit = (ref: PartRef, event: SessionEvent): void => {
    const draft = this.draftOf(ref)
    if (draft) applyEvent(draft, event)
  }

  /** Null for a part that is not kept. */
  draftOf(ref: PartRef): Draft | null {
    const last = this.#last?.ref
    if (
      ref.session !== last?.session ||
      ref.role !== last.role ||
      ref.agent !== last.agent ||
      ref.client !== last.client
    ) {
      const name = `${ref.client ?? ''}\n${ref.role}\n${ref.agent ?? ''}\n${ref.session}`
      this.#last = this.#open.get(name) ?? this.#begin({ ...ref })
      this.#open.set(name, this.#last)
    }
    return this.#last?.draft ?? null
  }

  updates(): PartUpdate[] {
    return [...this.#open.values()].flatMap(({ ref, draft, stored }) => {
      if (!draft) return []
      if (ref.role === 'hooks' && hasTranscript(this.#store, this.#client, ref.session)) draft.entries = []
      const rewrites = stored && draft.entries.length > 0 ? smallLastChunk(this.#store, stored) : undefined
      const entries = rewrites ? [...chunkEntries(this.#store, rewrites), ...draft.entries] : draft.entries
      const { summary, findings } = draft
      return { ref, summary, rewrites, chunks: packChunks(entries), writes: [...draft.writes], findings }
    })
  }

  #begin(ref: PartRef): Open {
    const isNamed = ref.session !== '' && ref.session.length <= LIMITS.idChars && ref.session.isWellFormed()
    if (!isNamed || (ref.role === 'history' && hasTranscript(this.#store, this.#client, ref.session))) {
      return { ref, draft: null, stored: undefined }
    }
    const found = this.#continues && storedPart(this.#store, this.#client, this.#continues.key, ref)
    const stored = found?.generation === this.#continues?.generation ? found : undefined
    return { ref, draft: newDraft(stored?.summary), stored: stored?.key }
  }
}
