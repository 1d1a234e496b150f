// Copies of the built package under other build names, as an upgrade or a second install would leave them.
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { expect } from 'vitest'
import { stopAtEnd } from './children.js'
import { CLI } from './perch.js'

export const eventually = (read) => expect.poll(read, { timeout: 45_000, interval: 50 })

/** Installs `build` in the sandbox's folder `name`, in place of what is there. */
export function install(sandbox, name, build) {
  const root = join(sandbox.home, name)
  const dist = join(root, 'dist')
  const cli = join(dist, 'cli.js')
  const remove = () => rmSync(root, { recursive: true, force: true })
  remove()
  mkdirSync(root)
  symlinkSync(resolve(import.meta.dirname, '../../node_modules'), join(root, 'node_modules'), 'junction')
  const original = JSON.parse(readFileSync(join(dirname(CLI), 'build.json'), 'utf8')).build
  cpSync(dirname(CLI), dist, { recursive: true, filter: (path) => !path.endsWith('build.json') })
  for (const file of readdirSync(dist).filter((each) => each.endsWith('.js'))) {
    const text = readFileSync(join(dist, file), 'utf8')
    if (text.includes(original)) writeFileSync(join(dist, file), text.replaceAll(original, build))
  }
  writeFileSync(join(dist, 'build.json'), JSON.stringify({ build }))
  const options = { cwd: sandbox.home, env: sandbox.env, encoding: 'utf8' }
  return {
    cli,
    remove,
    run: (...args) => spawnSync(process.execPath, [cli, ...args], options),
    spawn: (...args) => running(sandbox, process.execPath, cli, ...args),
  }
}

/** A program that runs until the test ends. `ended` gives its exit status once all its output is in. */
export function running(sandbox, program, ...args) {
  const child = spawn(program, args, { cwd: sandbox.home, env: sandbox.env })
  const output = { stdout: '', stderr: '' }
  for (const name of Object.keys(output)) {
    child[name].on('data', (text) => {
      output[name] += text
    })
  }
  stopAtEnd(child, 'SIGKILL')
  return { child, output, ended: once(child, 'close').then(([status, signal]) => status ?? signal) }
}

/** What the daemon says of itself, if one is up. */
export function recordOf(sandbox) {
  try {
    return JSON.parse(readFileSync(join(sandbox.env.PERCH_HOME, 'daemon.json'), 'utf8'))
  } catch {
    return undefined
  }
}
