// Bundles the board's page: a script and those that it loads on demand, one style sheet, an icon and a typeface.
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { build } from 'rolldown'

/** Later sheets override earlier ones, so the shared ones come first. */
const STYLE_FOLDERS = ['ui', 'surfaces', 'features']
const typeface = createRequire(import.meta.url).resolve(
  '@fontsource-variable/inter/files/inter-latin-wght-normal.woff2',
)

/** Gives the paths of what it bundled, for the licence notices. */
export async function buildPage(root, dir) {
  const source = join(root, 'src', 'surfaces', 'web', 'page')
  const assets = join(dir, 'assets')
  const { output } = await build({
    cwd: root,
    input: { page: join(source, 'main.tsx') },
    platform: 'browser',
    tsconfig: join(root, 'tsconfig.page.json'),
    output: { dir: assets, format: 'esm', minify: true, comments: false },
  })
  const styles = STYLE_FOLDERS.flatMap((name) => stylesIn(join(root, 'src', name)))
  writeFileSync(join(assets, 'page.css'), styles.join('\n'))
  copyFileSync(join(source, 'index.html'), join(dir, 'index.html'))
  copyFileSync(join(source, 'icon.svg'), join(assets, 'icon.svg'))
  copyFileSync(typeface, join(assets, 'inter.woff2'))
  return [typeface, ...output.flatMap((chunk) => chunk.moduleIds ?? [])]
}

function stylesIn(folder) {
  const names = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.css'))
  return names.sort().map((name) => readFileSync(join(folder, name), 'utf8'))
}
