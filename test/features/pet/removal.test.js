// Removing the cat must stay a matter of deleting its folder and the lines that list it.
import { readdirSync, readFileSync } from 'node:fs'
import { join, sep } from 'node:path'
import { expect, test } from 'vitest'

const SOURCE = join(import.meta.dirname, '../../../src')

/** Words, and the words in identifiers such as `showsCat` and `PET_LIMIT`. */
const wordsOf = (line) =>
  line
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/)
/** The Unix program, git's subcommand, and the list of Codex's slash commands. */
const withoutNamesakes = (line) => line.replace(/`cat[ `]|; cat >|'cat-file'|model pets raw/g, '')

test('no source outside its folder imports or names the cat, but for the lines that list it', () => {
  const files = readdirSync(SOURCE, { recursive: true })
    .map((name) => name.replaceAll(sep, '/'))
    .filter((name) => /\.\w+$/.test(name) && !name.startsWith('features/pet/'))
    // These read shell commands, in which it is the Unix program.
    .filter((name) => !name.startsWith('model/work/'))
  const namesIt = (line) => wordsOf(withoutNamesakes(line)).some((word) => /^(cats?|pets?|energy)$/.test(word))
  const mentions = files
    .sort()
    .flatMap((name) =>
      [name, ...readFileSync(join(SOURCE, name), 'utf8').split('\n')].filter(namesIt).map((line) => `${name}: ${line}`),
    )
  expect(mentions).toEqual([
    expect.stringMatching(/^features\/index\.ts: import /),
    expect.stringMatching(/^features\/index\.ts: .*FEATURES/),
    expect.stringMatching(/^surfaces\/web\/page\/views\.ts: import /),
    expect.stringMatching(/^surfaces\/web\/page\/views\.ts: .*VIEWS/),
  ])
})
