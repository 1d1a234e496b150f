import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { bundle } from '../../scripts/lib/checkout.mjs'

/** A scratch home that links to a generated history, so that suites can add files and the history stays as it is. */
export function openWorkspace(history) {
  const home = mkdtempSync(join(tmpdir(), 'perch-bench-'))
  for (const client of readdirSync(history).filter((name) => name.startsWith('.'))) {
    mkdirSync(join(home, client))
    for (const name of readdirSync(join(history, client))) {
      symlinkSync(join(history, client, name), join(home, client, name))
    }
  }
  const data = join(home, 'perch')
  // Nothing else is inherited: NODE_EXTRA_CA_CERTS alone doubles `node -e 0`, which flatters every ratio to it.
  const env = { PATH: process.env.PATH, HOME: home, PERCH_HOME: data }

  const command = (...argv) => ({ argv, env })
  const node = (...args) => command(process.execPath, ...args)
  const perchOutput = (...args) =>
    execFileSync(process.execPath, [bundle, ...args], { env, encoding: 'utf8', maxBuffer: 2 ** 28 })
  return {
    history,
    home,
    data,
    truth: JSON.parse(readFileSync(join(history, 'truth.json'), 'utf8')),
    command,
    node,
    perch: (...args) => node(bundle, ...args),
    perchJson: (...args) => JSON.parse(perchOutput(...args, '--json')),
    remove: () => rmSync(home, { recursive: true, force: true }),
  }
}
