// LoCoMo (Maharana et al., 2024; snap-research/locomo on GitHub): its dialogues, questions and evidence are theirs.
import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { PLACES, writeInto } from '../lib/public-sessions.mjs'

const sessionId = (sitting) => `00000000-0000-4000-a000-${sitting.padStart(12, '0')}`

/** One history for each dialogue. `path` is locomo10.json, or the folder in locomo10.zip that has a file for each. */
export function locomoHistories(path, numbers) {
  return numbers.map((number) => {
    const dialogue = readDialogue(path, number)
    const questions = dialogue.qa.map(({ question, category, evidence }) => ({
      query: question,
      kind: `category ${category}`,
      set: `dialogue ${number}`,
      // D8:6 is the sixth turn of the eighth sitting. One string may name several turns.
      ids: [...evidence.join(' ').matchAll(/D(\d+):/g)].map(([, sitting]) => sessionId(sitting)),
    }))
    return { questions, write: (home) => writeSittings(dialogue, home) }
  })
}

function readDialogue(path, number) {
  const read = (file) => JSON.parse(readFileSync(file, 'utf8'))
  if (statSync(path).isDirectory()) return read(join(path, `${number}.json`))
  const sample = read(path).find(({ sample_id }) => sample_id === `conv-${number}`)
  if (!sample) throw new Error(`${path} has no dialogue ${number}.`)
  return { ...sample.conversation, qa: sample.qa }
}

function writeSittings(dialogue, home) {
  for (const [key, turns] of Object.entries(dialogue)) {
    const sitting = key.match(/^session_(\d+)$/)?.[1]
    if (!sitting) continue
    // Written as "1:56 pm on 8 May, 2023".
    const [time, day] = dialogue[`${key}_date_time`].split(' on ')
    const start = Date.parse(`${day} ${time} UTC`)
    const records = turns.map(({ speaker, text }, i) => ({
      type: 'user',
      message: { role: 'user', content: `${speaker}: ${text}` },
      uuid: `${sitting}-${i}`,
      parentUuid: i === 0 ? null : `${sitting}-${i - 1}`,
      timestamp: new Date(start + i * 1000).toISOString(),
      sessionId: sessionId(sitting),
      cwd: '/locomo',
    }))
    const lines = records.map((record) => `${JSON.stringify(record)}\n`)
    writeInto(home, PLACES['Claude Code'](sessionId(sitting)), lines.join(''))
  }
}
