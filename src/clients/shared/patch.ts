// The text that `apply_patch` takes. Several clients offer that tool, for OpenAI's models.

const WRITTEN = /^\*\*\* (?:Add|Update) File: (.+)(?:\r?\n\*\*\* Move to: (.+))?/gm

/** The files that a patch's text leaves written: a moved one under its new name, and no deleted one. */
export function patchedFiles(patch: string): string[] {
  return [...patch.matchAll(WRITTEN)].flatMap(([, path, movedTo]) => movedTo ?? path ?? [])
}
