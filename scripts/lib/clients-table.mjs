// The table in docs/clients.md, from what the adapters declare.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { root } from './checkout.mjs'

export const PAGE = join(root, 'docs', 'clients.md')
const TABLE = /^\| client .*\n(?:\|.*\n)+/m
const HEAD = ['client', 'name', 'without hooks', 'with hooks', 'folder moved by', 'versions run']

export function withTable(page, clients) {
  if (!TABLE.test(page)) throw new Error(`${PAGE} has no table of clients`)
  const rows = [HEAD, ...clients.map(rowOf)]
  const widths = HEAD.map((_, column) => Math.max(...rows.map((cells) => cells[column].length)))
  const rule = widths.map((width) => '-'.repeat(width))
  const line = (cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |\n`
  return page.replace(TABLE, () => rows.toSpliced(1, 0, rule).map(line).join(''))
}

function rowOf({ name, label, rootVariable, support: { withoutHooks, withHooks, ran } }) {
  const page = `clients/${name}.md`
  const listed = (list) => list.join(', ') || 'history only'
  return [
    existsSync(join(root, 'docs', page)) ? `[${label}](${page})` : label,
    `\`${name}\``,
    listed(withoutHooks),
    withHooks ? (listed(withHooks) === listed(withoutHooks) ? 'the same' : listed(withHooks)) : 'none to install',
    rootVariable ? `\`${rootVariable}\`` : 'the config only',
    ran.join(', ') || 'not run',
  ]
}
