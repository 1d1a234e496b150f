// Some clients store only what a custom command expands to. What was typed is found by fitting its template to that.

/** One read of a folder serves a whole index, and the daemon still sees a new template soon. */
const CACHE_MS = 5000

/** What `text` has between the `fixed` texts of a template, trimmed. Undefined when the template does not fit. */
export function fitTemplate(text: string, [first = '', ...others]: string[]): string[] | undefined {
  if (!text.startsWith(first)) return undefined
  const values: string[] = []
  let from = first.length
  for (const [index, fixed] of others.entries()) {
    const at = index === others.length - 1 ? text.length - fixed.length : text.indexOf(fixed, from)
    if (at < from || !text.startsWith(fixed, at)) return undefined
    values.push(text.slice(from, at).trim())
    from = at + fixed.length
  }
  return from === text.length ? values : undefined
}

/** Gives a function that keeps what `load` gives for each key, for a few seconds. */
export function templateCache<Template>(): (key: string, load: () => Template[]) => Template[] {
  const cache = new Map<string, Template[]>()
  let clearedAt = 0
  return (key, load) => {
    if (Math.abs(Date.now() - clearedAt) > CACHE_MS) {
      cache.clear()
      clearedAt = Date.now()
    }
    const templates = cache.get(key) ?? load()
    cache.set(key, templates)
    return templates
  }
}
