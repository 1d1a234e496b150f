// Code as coloured runs. It is slow to load, so import it only when it is needed.
import bash from 'highlight.js/lib/languages/bash'
import c from 'highlight.js/lib/languages/c'
import cpp from 'highlight.js/lib/languages/cpp'
import csharp from 'highlight.js/lib/languages/csharp'
import css from 'highlight.js/lib/languages/css'
import diff from 'highlight.js/lib/languages/diff'
import dockerfile from 'highlight.js/lib/languages/dockerfile'
import go from 'highlight.js/lib/languages/go'
import ini from 'highlight.js/lib/languages/ini'
import java from 'highlight.js/lib/languages/java'
import javascript from 'highlight.js/lib/languages/javascript'
import json from 'highlight.js/lib/languages/json'
import kotlin from 'highlight.js/lib/languages/kotlin'
import makefile from 'highlight.js/lib/languages/makefile'
import markdown from 'highlight.js/lib/languages/markdown'
import php from 'highlight.js/lib/languages/php'
import powershell from 'highlight.js/lib/languages/powershell'
import python from 'highlight.js/lib/languages/python'
import ruby from 'highlight.js/lib/languages/ruby'
import rust from 'highlight.js/lib/languages/rust'
import shell from 'highlight.js/lib/languages/shell'
import sql from 'highlight.js/lib/languages/sql'
import swift from 'highlight.js/lib/languages/swift'
import typescript from 'highlight.js/lib/languages/typescript'
import xml from 'highlight.js/lib/languages/xml'
import yaml from 'highlight.js/lib/languages/yaml'
import { createLowlight } from 'lowlight'
import { LIMITS } from '../../model/limits.ts'
import { type Run, type Token, textOfRuns } from './blocks.ts'

const lowlight = createLowlight({
  ...{ bash, c, cpp, csharp, css, diff, dockerfile, go, ini, java, javascript, json, kotlin },
  ...{ makefile, markdown, php, powershell, python, ruby, rust, shell, sql, swift, typescript, xml, yaml },
})
lowlight.registerAlias({ json: ['jsonl', 'json5'], xml: ['vue', 'svelte'], css: ['scss', 'less'] })

const SCOPES: Record<Token, string[]> = {
  keyword: ['keyword', 'doctag', 'name', 'selector-tag', 'template-tag', 'bullet'],
  string: ['string', 'regexp', 'code', 'link'],
  number: ['number', 'literal', 'symbol', 'variable', 'template-variable'],
  comment: ['comment', 'quote', 'meta'],
  name: ['title', 'section', 'attr', 'attribute', 'selector-id', 'selector-class', 'selector-pseudo'],
  type: ['type', 'built_in'],
  added: ['addition'],
  removed: ['deletion'],
}
const TOKENS = new Map(
  Object.entries(SCOPES).flatMap(([token, scopes]) => scopes.map((scope) => [`hljs-${scope}`, token as Token])),
)

type Node = ReturnType<typeof lowlight.highlight>['children'][number]

function runsOf(nodes: Node[], styles: Token[]): Run[] {
  return nodes.flatMap((node): Run[] => {
    if (node.type === 'text') return [{ text: node.value, styles }]
    if (node.type !== 'element') return []
    const [scope] = node.properties.className as string[]
    const token = TOKENS.get(scope ?? '')
    // What a string interpolates is code again.
    return runsOf(node.children, token ? [token] : scope === 'hljs-subst' ? [] : styles)
  })
}

/**
 * `language` is a name or a file's ending, such as `python` or `py`, and is never guessed.
 * Undefined where it is not known, or the code is past the limit.
 */
export function highlighted(code: string, language: string): Run[] | undefined {
  if (code.length > LIMITS.highlightChars || !lowlight.registered(language)) return undefined
  try {
    const runs = runsOf(lowlight.highlight(language, code).children, [])
    return textOfRuns(runs) === code ? runs : undefined
  } catch {
    // A grammar can fail, or nest past the stack. The code is then still worth reading.
    return undefined
  }
}
