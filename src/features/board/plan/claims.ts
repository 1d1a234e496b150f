// Which components a file belongs to, by the plan's globs.
import picomatch from 'picomatch'
import type { Claims, Plan } from './plan.ts'

/** From a repository-relative path, with `/`, to the ids of the components that claim it, in plan order. */
export function claimsOf({ components }: Plan): Claims {
  const claims = components.map(({ id, files }) => ({
    id,
    included: files.filter((glob) => !isExclusion(glob)).map(matcher),
    excluded: files.filter(isExclusion).map((glob) => matcher(glob.slice(1))),
  }))
  return (spelled) => {
    const path = spelled.normalize()
    const fits = (matches: (path: string) => boolean): boolean => matches(path)
    return claims.filter(({ included, excluded }) => included.some(fits) && !excluded.some(fits)).map(({ id }) => id)
  }
}

const isExclusion = (glob: string): boolean => /^!(?!\()/.test(glob)

function matcher(glob: string): (path: string) => boolean {
  // Web frameworks have folders such as `(shop)`, which picomatch would take for a group.
  const pattern = glob.replace(/(?<![?*+@!\\])\(([^()|]*)\)/g, '[(]$1[)]')
  const mayBeFolder = !/[*?]/.test(glob)
  const matches = picomatch(mayBeFolder ? [pattern, `${pattern}/**`] : pattern, { dot: true, windows: false })
  return (path) => path === glob || path.startsWith(`${glob}/`) || matches(path)
}
