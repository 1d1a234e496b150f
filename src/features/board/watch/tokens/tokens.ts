// A file's text without what formatters change: spaces and wrapping, quotes, optional signs, and the order of imports.
import { extname } from 'node:path'
import { LANGUAGES, type Language } from './languages.ts'
import { withoutOptional } from './optional.ts'
import { indentation, scan } from './scan.ts'

/** The same for two texts of the file if they differ only by a formatter's run. */
export function tokensOf(path: string, text: string): string {
  const extension = extname(path).slice(1).toLowerCase()
  const language = LANGUAGES.get(extension)
  if (language) return ofCode(text, language)
  if (/^(?:md|mdx|markdown)$/.test(extension)) return ofMarkdown(text)
  return ofLines(/^ya?ml$/.test(extension) ? plainYaml(text) : text)
}

function ofCode(text: string, language: Language): string {
  const imports = new Set<string>()
  const takeImport = (statement: string): string => {
    for (const each of importsIn(statement)) imports.add(each)
    return ''
  }
  const { tokens, comments } = scan(language.imports ? text.replace(language.imports, takeImport) : text, language)
  // A comment may move with its import, or past a bracket.
  return [[...imports].sort(), comments.sort(), withoutOptional(tokens, language)]
    .map((part) => part.join('\0'))
    .join('\n')
}

/** One for each name, with where it is from, since statements may be merged or split too. */
function importsIn(statement: string): string[] {
  const wordsIn = (text: string): string[] => text.match(/[^\s"'(){},;\\]+/g) ?? []
  const [, from, names] = /^from +(\S+) +import(.*)/s.exec(statement) ?? []
  if (names) return names.split(',').flatMap((name) => (/\w|\*/.test(name) ? `${from} ${wordsIn(name).join(' ')}` : []))
  const [, verb, type = '', outside = '', inside = '', source = ''] =
    /^\s*(import|export)\s*(type\b)?([^{]*?)(?:\{(.*)\})?\s*(?:from\s*["'](.*)["'])?$/s.exec(statement) ?? []
  if (source || verb === 'export') {
    const named = [...outside.split(',').map((name) => name && `default ${name}`), ...inside.split(',')]
    const listed = named.map(wordsIn).filter((words) => words.length > 0 && words.join() !== 'default')
    return [`${verb} ${source}`, ...listed.map((words) => [verb, source, ...wordsIn(type), ...words].join(' '))]
  }
  const parts = /^import\b/.test(statement) ? statement.slice('import'.length).split(/[\n,;]/) : [statement]
  return parts.map((part) => wordsIn(part.replaceAll('::', ' ')).sort().join(' ')).filter(Boolean)
}

/** Formatters lay out the code in its fences too. */
function ofMarkdown(text: string): string {
  const parts = text.split(/^ *(?:```+|~~~+)/m).map((part, index) => {
    if (index % 2 === 0) return ofProse(part)
    const name = /^ *(\w*)/.exec(part)?.[1] ?? ''
    return tokensOf(`fence.${name.replace(/^([jt])\w+script$/, '$1s')}`, part)
  })
  return parts.join('\n')
}

function ofProse(text: string): string {
  const plain = text
    .replace(/^[-=*_ |:]+$/gm, '')
    .replace(/^[ >]*(?:[-*+]|\d+[.)]) /gm, '- ')
    .replace(/^[ >]+|\\(?=\W|_)/gm, '')
    .replaceAll('*', '_')
  return (plain.match(/[^ \t\n|]+/g) ?? []).join(' ')
}

/** A list may be indented under its key or not, and a string may have either quotes. */
function plainYaml(text: string): string {
  const columns: number[] = []
  const unwrapped = text.replace(/:\s+(\[[^[\]]*\])/g, (_, list: string) => `: ${list.replace(/\s+/g, ' ')}`)
  const lines = unwrapped
    .replace(/, ?\]/g, ']')
    .split('\n')
    .flatMap((line) => {
      const [start = '', dash] = /^ *(- +)?/.exec(line) ?? []
      const rest = line
        .slice(start.length)
        .replaceAll("'", '"')
        .replace(/ ?([[\]{},]) ?/g, '$1')
      if (/^(?:#|$)/.test(rest)) return []
      indentation(columns, start.length)
      return `${columns.length} ${dash ? '-' : ''}${rest}`
    })
  return [...lines, ...(text.match(/^ *#.*/gm) ?? []).map((comment) => comment.trim())].join('\n')
}

function ofLines(text: string): string {
  const indents = [0]
  const lines = text.split('\n').flatMap((line) => {
    const [column, words] = [line.search(/[^ \t]/), line.split(/[ \t]+/).filter(Boolean)]
    return column < 0 ? [] : [...indentation(indents, column), ...words].join(' ')
  })
  return lines.join('\n')
}
