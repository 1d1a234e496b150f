// Bundles src/ into dist/, or into the folder given as the first argument.
import { chmodSync, cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { build } from 'rolldown'
import { noticesFor } from './lib/notices.mjs'
import { buildPage } from './lib/page.mjs'

const root = fileURLToPath(new URL('..', import.meta.url))
const dir = resolve(root, process.argv[2] ?? 'dist')
const { version, dependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))

// Tells two builds of one version apart, and which is the later: see src/system/build.ts.
const buildId = `${version}+${Date.now()}`

// What the quick commands load, each with all that it imports, in one file instead of dozens.
const groups = [
  {
    name: 'start',
    test: /cli[/\\](arguments|commands|commands[/\\](status|find))\.ts$|daemon[/\\]sessions\.ts$|terminal[/\\]progress\.ts$/,
  },
  {
    name: 'engine',
    test: /daemon[/\\]open-engine\.ts$|[/\\]extension\.ts$|ui[/\\]desktop\.ts$|processes[/\\]proc\.ts$/,
  },
  { name: 'search', test: /search[/\\]index\.ts$/ },
]

function escapeWideCharacters(chunk) {
  chunk.code = chunk.code.replace(
    /[\u0080-\uffff]/g,
    (wide) => `\\u${wide.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}

const common = {
  cwd: root,
  platform: 'node',
  // A package's module build can be tree-shaken, and jsonc-parser's other build cannot be bundled.
  resolve: { mainFields: ['module', 'main'] },
  // One wider character would make V8 decode, and keep, a whole file at two bytes a character.
  plugins: [{ name: 'ascii', generateBundle: (_, chunks) => Object.values(chunks).forEach(escapeWideCharacters) }],
  // Only native modules are dependencies; everything else is bundled.
  external: Object.keys(dependencies),
  transform: {
    target: 'node20',
    define: { PERCH_VERSION: JSON.stringify(version), PERCH_BUILD: JSON.stringify(buildId) },
  },
}

rmSync(dir, { recursive: true, force: true })
// Apart, so that it shares no file with what it loads.
await build({
  ...common,
  input: { cli: 'src/surfaces/cli/launch.ts' },
  output: { dir, format: 'cjs', comments: false },
})
const { output } = await build({
  ...common,
  input: {
    main: 'src/surfaces/cli/main.ts',
    worker: 'src/engine/ingest/worker.ts',
    'output-worker': 'src/engine/search/output/worker.ts',
    'tui-watcher': 'src/surfaces/tui/watcher.ts',
  },
  // CommonJS, because Node starts it faster than a module, and start-up is most of a command's time.
  output: {
    dir,
    format: 'cjs',
    dynamicImportInCjs: false,
    chunkFileNames: '[name]-[hash].js',
    comments: false,
    codeSplitting: { groups },
  },
})
writeFileSync(join(dir, 'package.json'), '{ "type": "commonjs" }\n')
cpSync(join(root, 'src/surfaces/desktop/hosts'), join(dir, 'hosts'), { recursive: true })
const bundled = [...output.flatMap((chunk) => chunk.moduleIds ?? []), ...(await buildPage(root, join(dir, 'web')))]
writeFileSync(join(dir, 'THIRD-PARTY-NOTICES.txt'), noticesFor(bundled))
chmodSync(join(dir, 'cli.js'), 0o755)
// Last: a running daemon hands over when it sees this change.
writeFileSync(join(dir, 'build.json'), `${JSON.stringify({ build: buildId })}\n`)
