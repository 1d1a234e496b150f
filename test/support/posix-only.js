// On Windows, skips the tests that test/posix-only.txt lists.
import { readFileSync } from 'node:fs'
import { beforeEach } from 'vitest'

const list = readFileSync(new URL('../posix-only.txt', import.meta.url), 'utf8')
const listed = [...list.matchAll(/^(test\S+) ?(.*)$/gm)]

beforeEach(({ task, skip }) => {
  if (listed.some(([, file, words]) => task.file.name === file && task.name.includes(words))) skip()
})
