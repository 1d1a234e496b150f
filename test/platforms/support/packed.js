// The package as `npm pack` gives it, with its dependencies and nothing else of the checkout within reach.
import { execFileSync, execSync } from 'node:child_process'
import { cpSync, existsSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { root } from '../../../scripts/lib/checkout.mjs'

const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'))

/** Gives the path of its command. `cleanUp` registers the removal. */
export function unpackedPackage(cleanUp) {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'perch packed é-')))
  cleanUp(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }))
  const inherited = Object.entries(process.env).filter(([name]) => !/^(npm_|PERCH_)/i.test(name))
  const env = {
    ...Object.fromEntries(inherited),
    ...{ HOME: folder, USERPROFILE: folder, npm_config_cache: join(folder, 'cache') },
    ...{ npm_config_pack_destination: folder, npm_config_update_notifier: 'false' },
  }
  // Through a shell, since npm is a .cmd file on Windows.
  execSync('npm pack', { cwd: root, env, stdio: 'pipe' })
  const { name, version } = readJson(root, 'package.json')
  execFileSync('tar', ['-xzf', `${name}-${version}.tgz`], { cwd: folder })
  const unpacked = join(folder, 'package')
  for (const [path, { dev }] of Object.entries(readJson(root, 'package-lock.json').packages)) {
    // Those for other systems are not installed.
    if (path && !dev && existsSync(join(root, path)))
      cpSync(join(root, path), join(unpacked, path), { recursive: true })
  }
  return join(unpacked, readJson(unpacked, 'package.json').bin.perch)
}
