// Imports point one way: each folder may import itself and those before it. docs/architecture.md gives their jobs.
const LAYERS = [
  ['model'],
  ['system'],
  ['clients', 'terminals'],
  ['engine'],
  ['ui'],
  ['features'],
  ['daemon'],
  ['surfaces'],
]

/** What a surface may know of the engine: the session API, and installing hooks, which touches no session. */
const ENGINE_FOR_SURFACES = '^src/engine/(api|engine|stream/\\w+|hooks/(install|record))\\.ts$'
const FEATURES_PUBLIC = '^src/features/[^/]+/(index|public|page/public)\\.tsx?$'

const anyOf = (folders) => `^src/(${folders.join('|')})/`
const forbid = (name, from, to) => ({ name, severity: 'error', from, to })

module.exports = {
  forbidden: [
    forbid('no-cycles', {}, { circular: true }),
    forbid('imports-resolve', {}, { couldNotResolve: true }),
    forbid('every-file-has-a-layer', { path: '^src/', pathNot: anyOf(LAYERS.flat()) }, {}),
    ...LAYERS.flatMap((folders, index) =>
      folders.map((folder) =>
        forbid(
          `${folder}-imports-only-earlier-layers`,
          { path: anyOf([folder]) },
          { path: '^src/', pathNot: anyOf([folder, ...LAYERS.slice(0, index).flat()]) },
        ),
      ),
    ),
    // node:path is the one exception: joining and splitting paths is only text handling.
    forbid('model-is-pure', { path: '^src/model/' }, { pathNot: ['^src/', '^(node:)?path$', '/porter2/'] }),
    forbid('client-folders-are-private', { pathNot: '^src/clients/' }, { path: '^src/clients/[^/]+/' }),
    forbid(
      'features-are-private',
      { pathNot: '^src/features/[^/]+/' },
      { path: '^src/features/[^/]+/', pathNot: FEATURES_PUBLIC },
    ),
    forbid(
      'features-are-private-to-each-other',
      { path: '^src/features/([^/]+)/' },
      { path: '^src/features/[^/]+/', pathNot: ['^src/features/$1/', FEATURES_PUBLIC] },
    ),
    forbid(
      'surfaces-use-the-session-api',
      { path: anyOf(['surfaces', 'ui']) },
      { path: '^src/engine/', pathNot: ENGINE_FOR_SURFACES, dependencyTypesNot: ['type-only'] },
    ),
    forbid(
      'surfaces-never-import-the-store',
      { path: anyOf(['surfaces', 'ui']) },
      { path: '^src/engine/(store/|perch\\.ts$)' },
    ),
    forbid(
      'surfaces-are-independent',
      { path: '^src/surfaces/([^/]+)/', pathNot: '^src/surfaces/cli/' },
      { path: '^src/surfaces/', pathNot: '^src/surfaces/$1/' },
    ),
    forbid(
      'cli-enters-a-surface-by-its-index',
      { path: '^src/surfaces/cli/' },
      { path: '^src/surfaces/(?!cli/)', pathNot: '^src/surfaces/[^/]+/index\\.ts$' },
    ),
    forbid(
      'cli-loads-a-surface-on-demand',
      { path: '^src/surfaces/cli/' },
      { path: '^src/surfaces/(?!cli/)', dynamic: false },
    ),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'require', 'node', 'default'] },
  },
}
