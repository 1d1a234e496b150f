// What perch relies on from iTerm2.sdef, Ghostty.sdef (1.3.1 and later), and the header that sdp makes of Terminal's
// dictionary. An object is `{ kind, window, tab }`. A tab has one pane here, so it stands for that too.

const windows = (_, app) => app.windows.map((window) => ({ kind: 'window', window }))
const tabs = ({ window }) => window.tabs?.map((tab) => ({ kind: 'tab', window, tab }))
const selectedTab = (object) => tabs(object)?.[object.window.selected ?? 0]
const as = (kind, object) => object && { ...object, kind }

function selectTab({ window, tab }) {
  window.selected = window.tabs.indexOf(tab)
}

function raise({ window }, app) {
  window.isInDock = false
  app.windows = [window, ...app.windows.filter((each) => each !== window)]
}

/** Notes a new tab, split or window, and what is typed there. */
function opened(app, placement, typed, kind = placement) {
  const tab = { placement, typed }
  app.opened = [...(app.opened ?? []), tab]
  return { kind, tab, window: { tabs: [tab] } }
}

const iterm = {
  properties: {
    application: { windows, 'current window': (_, app) => windows(_, app)[0] },
    window: { tabs, 'current session': (object) => as('session', selectedTab(object)) },
    tab: { sessions: (object) => [as('session', object)], 'current session': (object) => as('session', object) },
    session: { 'unique id': ({ tab }) => tab.id },
  },
  otherTerms: 'ask bounds columns contents frame index name origin position rows size title tty variable version',
  commands: {
    select: {
      on: ['window', 'tab', 'session'],
      run: (app, object) => (object.kind === 'window' ? raise : selectTab)(object, app),
    },
    'create tab with default profile': { on: ['window'], run: (app) => opened(app, 'tab') },
    'create window with default profile': { on: ['application'], run: (app) => opened(app, 'window') },
    'split vertically with default profile': { on: ['session'], run: (app) => opened(app, 'split', '', 'session') },
    write: {
      on: ['session'],
      parameters: ['text'],
      run: (_, { tab }, { text }) => void Object.assign(tab, { typed: `${text}\n` }),
    },
  },
}

const terminal = {
  properties: {
    application: { windows },
    window: { tabs, id: ({ window }) => window.id, 'selected tab': selectedTab },
    tab: { tty: ({ tab }) => tab.tty, processes: ({ tab }) => (tab.hasEnded ? [] : ['login', '-zsh']) },
  },
  setters: {
    window: {
      miniaturized: (object, app) => object.window.isInDock && raise(object, app),
      frontmost: raise,
      index: raise,
    },
    tab: { selected: selectTab },
  },
  otherTerms: 'bounds busy contents frame history name origin position size version visible',
  commands: { 'do script': { run: (app, line) => opened(app, 'window', `${line}\n`) } },
}

const configured = (placement, on, ...parameters) => ({
  on,
  parameters: [...parameters, 'with configuration'],
  run: (app, _, given) => opened(app, placement, given['with configuration']?.input),
})

const ghostty = (hasTty) => ({
  properties: {
    application: {
      windows,
      terminals: (_, app) => windows(_, app).flatMap((window) => tabs(window).map((tab) => as('terminal', tab))),
      right: () => 'right',
    },
    window: { 'selected tab': selectedTab },
    tab: { 'focused terminal': (object) => as('terminal', object) },
    terminal: { 'working directory': ({ tab }) => tab.cwd, ...(hasTty && { tty: ({ tab }) => tab.tty }) },
  },
  setters: { configuration: { 'initial input': (record, _, input) => Object.assign(record, { input }) } },
  otherTerms: 'command down id index left name press release selected up version',
  commands: {
    focus: { on: ['terminal'], run: (app, object) => void [selectTab(object), raise(object, app)] },
    'new surface configuration': { on: ['application'], run: () => ({ kind: 'configuration' }) },
    'new window': configured('window', ['application']),
    'new tab': configured('tab', ['application'], 'in'),
    split: configured('split', ['terminal'], 'direction'),
  },
})

export function dictionaryOf(bundleId, version = '1.4') {
  if (bundleId === 'com.googlecode.iterm2') return iterm
  if (bundleId === 'com.apple.Terminal') return terminal
  if (bundleId === 'com.mitchellh.ghostty' && version >= '1.3') return ghostty(version > '1.3')
  return { properties: {}, otherTerms: 'name version', commands: {} }
}
