import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { fromMarkdown } from 'mdast-util-from-markdown'
import { expect, test } from 'vitest'
import { COMMANDS } from '../src/surfaces/cli/commands.ts'

const root = fileURLToPath(new URL('..', import.meta.url))
const inDocs = readdirSync(join(root, 'docs'), { recursive: true }).filter((name) => name.endsWith('.md'))
const PAGES = ['README.md', ...inDocs.map((name) => join('docs', name))]

const read = (path) => readFileSync(join(root, path), 'utf8')
const within = (node) => [node, ...(node.children ?? []).flatMap(within)]
const parsed = new Map(PAGES.map((page) => [page, within(fromMarkdown(read(page)))]))
const nodesOf = (page) => parsed.get(page)

/** As GitHub makes them. */
function anchorsOf(page) {
  const headings = nodesOf(page).filter(({ type }) => type === 'heading')
  const texts = headings.map((heading) => within(heading).reduce((text, { value = '' }) => text + value, ''))
  return texts.map((text) =>
    text
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  )
}

function linksOf(page) {
  const relative = nodesOf(page).filter(({ url }) => url !== undefined && !URL.canParse(url))
  return relative.map(({ url }) => {
    const [path, anchor] = url.split('#')
    return { page, url, anchor, target: path ? join(dirname(page), path) : page }
  })
}

const links = PAGES.flatMap(linksOf)

test('every relative link leads to a file, and to a heading in it', () => {
  const isDead = ({ target, anchor }) =>
    !existsSync(join(root, target)) || (anchor && !anchorsOf(target).includes(anchor))
  expect(links.filter(isDead)).toEqual([])
})

test('every page is linked from another', () => {
  const linked = links.filter(({ page, target }) => page !== target).map(({ target }) => target)
  expect(PAGES.filter((page) => !linked.includes(page))).toEqual(['README.md'])
})

test('every command is in the manual, and the manual names no other', () => {
  const code = PAGES.flatMap(nodesOf).filter(({ type }) => type === 'code' || type === 'inlineCode')
  const named = code.flatMap(({ value }) => [...value.matchAll(/^perch ([a-z]+)/gm)].map((match) => match[1]))
  expect([...new Set(named)].sort()).toEqual(Object.keys(COMMANDS).sort())
})

test('every route is in docs/http.md', () => {
  const source = readdirSync(join(root, 'src'), { recursive: true })
    .filter((name) => name.endsWith('.ts'))
    .map((name) => read(join('src', name)))
  const routes = [...source.join('').matchAll(/\.(?:get|post)\(\s*'(\/[^']*)'/g)].map((match) => match[1])
  const spelled = routes.map((route) =>
    route.replace(/:name.*/, '').replace(/:(\w+)/g, (_, name) => name.toUpperCase()),
  )
  expect(spelled).toContain('/status')
  expect(spelled.filter((route) => !read(join('docs', 'http.md')).includes(route))).toEqual([])
})
