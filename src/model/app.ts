// Where a session lives.

export interface App {
  /** An editor's integrated terminal and its extension's panel are both `editor`. */
  kind: 'terminal' | 'editor' | 'desktop'
  /** Such as "VS Code" or "kitty", where that is known. */
  name: string | null
}
