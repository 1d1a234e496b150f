import { readFileSync } from 'node:fs'
import { basename } from 'node:path'
import { expect, test } from 'vitest'
import { drawCat } from '../../../src/features/pet/drawing/draw.ts'
import { framesFor } from '../../../src/features/pet/frames.ts'
import { MOODS } from '../../../src/features/pet/pet.ts'
import { encodePng, pngSize } from '../../../src/system/png.ts'
import { createSandbox } from '../../support/perch.js'

const png = (side) => encodePng([['#ff0000']], side)

function withFrames(files) {
  const sandbox = createSandbox()
  sandbox.write('perch-data/config.json', '{ "pet": { "frames": "~/my cat" } }')
  for (const [name, content] of Object.entries(files)) sandbox.write(`my cat/${name}`, content)
  return sandbox
}

test('every level and mood has its own picture, even with no motion', () => {
  const stills = Array.from({ length: 20 }, (_, index) => MOODS.map((mood) => drawCat(index + 1, mood)[0].picture))
  expect(new Set(stills.flat().map(String)).size).toBe(20 * MOODS.length)
})

test('own frames go by mood, level and number, and idle stands in for a mood with none', () => {
  const names = ['Idle.PNG', 'working-10.png', 'working-2.png', 'level3-working.png', '._idle.png', 'notes.txt']
  const perch = withFrames(Object.fromEntries(names.map((name) => [name, png(64)]))).open()
  const shown = (level, mood) => framesFor(perch, level, mood).frames.map(({ path }) => basename(path))
  expect(shown(2, 'working')).toEqual(['working-2.png', 'working-10.png'])
  expect(shown(5, 'working')).toEqual(['level3-working.png'])
  expect(shown(5, 'calling')).toEqual(['Idle.PNG'])
  expect(framesFor(perch, 1, 'idle')).toMatchObject({ width: 32, height: 32, problem: null })
})

test.each([
  ['there is no such folder', {}],
  ['it has no idle.png', { 'working.png': png(8) }],
  ['idle.png is not a PNG', { 'idle.png': 'GIF89a' }],
  ['wroking.png is not named like', { 'idle.png': png(8), 'wroking.png': png(8) }],
  ['working.png is 9×9, but idle.png is 8×8', { 'idle.png': png(8), 'working.png': png(9) }],
  ['more than 1024 pixels', { 'idle.png': png(1025) }],
])('the usual cat is shown, and pet says why: %s', (cause, files) => {
  const sandbox = withFrames(files)
  const { frames, width } = framesFor(sandbox.open(), 1, 'idle')
  expect(pngSize(readFileSync(frames[0].path)).width).toBe(width * 2)
  expect(sandbox.run('pet')).toMatchObject({ status: 0, stderr: expect.stringContaining(cause) })
})
