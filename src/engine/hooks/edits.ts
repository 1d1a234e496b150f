// What installing and uninstalling do to one file.
import { lstatSync } from 'node:fs'
import { OWN_FILE_MARK } from '../../clients/wiring.ts'
import { type Original, wiredEvents, withEntries, withoutEntries } from '../../system/settings/hook-entries.ts'
import { keepOriginal, originalOf } from '../../system/settings/originals.ts'
import { isPerchHook } from '../../system/spool/command.ts'
import type { Content, Edit } from '../../system/user-file.ts'
import type { Target } from './targets.ts'

const textOf = (content: Content): string | undefined =>
  content && new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(content)

const contentOf = (text: string | undefined): Content => (text === undefined ? undefined : Buffer.from(text))

/** Throws, with the cause, for a file that perch cannot make sense of. */
export function holdsHooks({ wiring }: Target, content: Content): boolean {
  const text = textOf(content)
  if (wiring.kind === 'merged') return wiredEvents(text).length > 0
  return text !== undefined && (text.includes(OWN_FILE_MARK) || isPerchHook(text.replaceAll('\\"', '"')))
}

export function installEdit(target: Target): Edit {
  const { wiring, file, setup } = target
  return {
    path: file,
    change(before) {
      if (wiring.kind === 'merged')
        return contentOf(
          withEntries(textOf(before), wiring.entries(setup), wiring.defaults ?? {}, original(target, before)),
        )
      if (before && !holdsHooks(target, before)) throw new Error('perch did not write it')
      return contentOf(wiring.text(setup))
    },
    prepare: (before) => keepOriginal(setup.env, file, original(target, before)),
  }
}

export function uninstallEdit(target: Target): Edit {
  return { path: target.file, change: (before) => contentOf(original(target, before).text) }
}

/** The file as it is now, less what perch added. */
function original(target: Target, content: Content): Original {
  const { wiring, file, setup } = target
  if (!holdsHooks(target, content)) return { text: textOf(content) }
  if (wiring.kind === 'own') return { text: undefined }
  const recorded = originalOf(setup.env, file)
  const text = withoutEntries(textOf(content), wiring.defaults ?? {}, recorded)
  // A repository that was moved has no record. Its file, with nothing else in it, was made for the hooks.
  const wasMade = !recorded && target.scope === 'project' && text?.trim() === '{}' && !lstatSync(file).isSymbolicLink()
  return { text: wasMade ? undefined : text }
}
