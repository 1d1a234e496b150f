#!/usr/bin/env node
// Loads the bundle's files through the code cache: compiling is much of a quick command's time.
import { readFileSync } from 'node:fs'
import { openCodeCache } from './code-cache.ts'

const [command = 'status', ...rest] = process.argv.slice(2)
const isQuick = ['status', 'find'].includes(command) && !rest.includes('--help') && !rest.includes('-h')
const compile = openCodeCache(command === 'status' ? command : 'find', isQuick)
const loaded = new Map<string, { exports: unknown }>()

function load(name: string): unknown {
  if (!name.startsWith('./')) return require(name)
  let module = loaded.get(name)
  if (!module) {
    const filename = __dirname + name.slice(1)
    const source = `(function (exports, require, module, __filename, __dirname) {${readFileSync(filename, 'latin1')}\n})`
    module = { exports: {} }
    loaded.set(name, module)
    compile(source, filename).runInThisContext()(module.exports, load, module, filename, __dirname)
  }
  return module.exports
}

load('./main.js')
