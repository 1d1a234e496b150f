// Editors and terminals by the names of their programs. Some editors share a name with a client.

const JETBRAINS = {
  idea: 'IntelliJ IDEA',
  pycharm: 'PyCharm',
  webstorm: 'WebStorm',
  phpstorm: 'PhpStorm',
  goland: 'GoLand',
  clion: 'CLion',
  rider: 'Rider',
  rubymine: 'RubyMine',
  rustrover: 'RustRover',
  datagrip: 'DataGrip',
  dataspell: 'DataSpell',
  studio: 'Android Studio',
}

export const EDITORS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    code: 'VS Code',
    vscode: 'VS Code',
    'code-insiders': 'VS Code Insiders',
    'vscode-insiders': 'VS Code Insiders',
    'code-oss': 'Code - OSS',
    'code-server': 'code-server',
    codium: 'VSCodium',
    vscodium: 'VSCodium',
    cursor: 'Cursor',
    windsurf: 'Windsurf',
    kiro: 'Kiro',
    qoder: 'Qoder',
    trae: 'Trae',
    antigravity: 'Antigravity',
    positron: 'Positron',
    zed: 'Zed',
    'zed-editor': 'Zed',
    zeditor: 'Zed',
    xcode: 'Xcode',
    devenv: 'Visual Studio',
    sublime_text: 'Sublime Text',
    ...JETBRAINS,
  }),
)

/** Linux cuts a name after 15 characters. */
export const TERMINAL_NAMES: ReadonlyMap<string, string> = new Map(
  Object.entries({
    tmux: 'tmux',
    zellij: 'zellij',
    screen: 'screen',
    cmux: 'cmux',
    kitty: 'kitty',
    'wezterm-gui': 'WezTerm',
    'wezterm-mux-ser': 'WezTerm',
    'wezterm-mux-server': 'WezTerm',
    iterm2: 'iTerm2',
    itermserver: 'iTerm2',
    terminal: 'Terminal',
    ghostty: 'Ghostty',
    alacritty: 'Alacritty',
    warp: 'Warp',
    hyper: 'Hyper',
    tabby: 'Tabby',
    xterm: 'xterm',
    foot: 'foot',
    konsole: 'Konsole',
    'gnome-terminal-': 'GNOME Terminal',
    windowsterminal: 'Windows Terminal',
    mintty: 'mintty',
  }),
)

/** The key in those tables: "Code - Insiders Helper (Plugin)" is `code-insiders`, and "idea64.exe" is `idea`. */
export function programKey(name: string): string {
  return name
    .toLowerCase()
    .replace(/(?:64)?(?:\.exe)?$|(?: helper|: server|-\d).*$/, '')
    .replace(' - ', '-')
}
