// What the cat adds to the engine: its settings, its tables, and its energy in `status`.

import type { Extension } from '../../engine/extension.ts'
import { forgetProgress } from '../../engine/store/sources.ts'
import type { Store } from '../../engine/store/store.ts'
import { flag, orElse, type Values } from '../../model/setting.ts'
import { noteWaits, trackActiveTime } from './active-time.ts'
import type { Fact } from './energy/facts.ts'
import { petSettings } from './energy/rules.ts'
import { energyAndLevel } from './pet.ts'
import type { Pet } from './report.ts'
import { saveFact, saveTimeline } from './stored-facts.ts'
import { forgetSlots, petRow, savePetRow } from './tables.ts'

const desktopSettings = { cat: orElse(flag, true), reducedMotion: orElse(flag, null) }

declare module '../../ui/desktop.ts' {
  interface DesktopConfig extends Values<typeof desktopSettings> {}
}

declare module '../../engine/config.ts' {
  interface Config {
    pet: Values<typeof petSettings>
  }
}

declare module '../../engine/api.ts' {
  interface Status {
    pet: Pick<Pet, 'energy' | 'level'>
  }
}

// A store of format 1 has these tables already.
const TABLES = `
  -- Its energy is a function of the facts, and a slot is a sum of them that can be made again.
  CREATE TABLE IF NOT EXISTS pet (
    start_at INTEGER, opening INTEGER, clock INTEGER, left_at INTEGER, level INTEGER, leveled_at INTEGER, rates TEXT
  );
  INSERT INTO pet SELECT round(unixepoch('subsec') * 1000), 0, 0, 0, 1, NULL, '' WHERE NOT EXISTS (SELECT 1 FROM pet);
  CREATE TABLE IF NOT EXISTS pet_facts (session INTEGER, origin TEXT, kind TEXT, since INTEGER, until INTEGER, mark INTEGER);
  CREATE INDEX IF NOT EXISTS pet_facts_by_session ON pet_facts (session, until);
  CREATE INDEX IF NOT EXISTS pet_facts_by_time ON pet_facts (until);
  CREATE TABLE IF NOT EXISTS pet_slots (
    at INTEGER PRIMARY KEY, charge REAL, peak REAL, working_ms INTEGER, waiting_ms INTEGER, turns INTEGER
  );
  CREATE TABLE IF NOT EXISTS pet_waits (session INTEGER PRIMARY KEY, since INTEGER, seen_at INTEGER);
`

export const extension: Extension = {
  settings: { pet: petSettings, desktop: desktopSettings },
  status: (perch, open) => ({ pet: energyAndLevel(perch, open) }),
  selftest: ({ config }, { pet }) => ({ figures: pet, ok: pet.energy === config.pet.rates.turn && pet.level === 1 }),
  onPoll: noteWaits,
  onWatch: trackActiveTime,
  tables: {
    name: 'pet',
    migrations: [TABLES],
    onTimelines(store, timelines) {
      const { startAt } = petRow(store)
      for (const { session, ref, spans } of timelines) saveTimeline(store, session, ref, spans, startAt)
    },
    // Its facts stay, so that the cat keeps what it earned.
    forget(store, sessions) {
      for (const { key } of sessions) store.run('DELETE FROM pet_waits WHERE session = ?', key)
    },
    restore(store, backup, keys) {
      for (const [theirs, own] of keys) importFacts(store, backup, theirs, own)
      importPet(store, backup)
    },
    repair: forgetSlots,
  },
}

function importFacts(store: Store, other: Store, theirs: number, session: number): void {
  for (const fact of other.all<Fact>('SELECT * FROM pet_facts WHERE session = ? ORDER BY since', theirs)) {
    saveFact(store, { ...fact, session })
  }
}

/** One cat, as old as the older of the two, whose energy is summed again from the facts of both. */
function importPet(store: Store, other: Store): void {
  // The times that the computer slept belong to no session.
  importFacts(store, other, 0, 0)
  const [own, theirs] = [petRow(store), petRow(other)]
  const { startAt, opening, leftAt } = theirs.startAt < own.startAt ? theirs : own
  const { level, leveledAt } = theirs.level > own.level ? theirs : own
  savePetRow(store, { startAt, opening, leftAt, level, leveledAt, clock: Math.max(own.clock, theirs.clock), rates: '' })
  forgetSlots(store)
  // What was read before this store's cat began earned nothing then.
  if (startAt < own.startAt) forgetProgress(store)
}
