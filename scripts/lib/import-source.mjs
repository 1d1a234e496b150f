import { mkdtempSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { build } from 'rolldown'
import { root } from './checkout.mjs'

/** Imports a file of src/ by way of a bundle, since Node 20 does not run TypeScript. It also exports `unexported`. */
export async function importSource(path, unexported = []) {
  // Inside the checkout, where the native module can be found.
  const dir = mkdtempSync(join(root, 'node_modules', '.perch-source-'))
  try {
    const output = { dir, entryFileNames: 'source.mjs', chunkFileNames: '[name]-[hash].mjs' }
    const options = {
      platform: 'node',
      external: ['@photostructure/sqlite'],
      resolve: { mainFields: ['module', 'main'] },
    }
    const input = join(root, 'src', path)
    const transform = (code, id) => (id === input ? `${code}\nexport { ${unexported.join()} }` : null)
    await build({ input, ...options, plugins: [{ name: 'unexported', transform }], output })
    return await import(pathToFileURL(join(dir, 'source.mjs')))
  } finally {
    rmSync(dir, { recursive: true })
  }
}
