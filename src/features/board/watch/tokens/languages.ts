// What formatters may change in each family of languages. A file of any other kind may differ only in its spaces.

export interface Language {
  comment: RegExp
  string: RegExp
  /** A whole statement that a formatter may sort among its like. */
  imports?: RegExp
  /** JavaScript: it has regular expressions, templates and JSX, and keys that may be quoted. */
  isScript?: boolean
  /** Single quotes hold a character, so no formatter swaps them for double ones. */
  hasCharacters?: boolean
  /** A type's members may be parted by commas or by semicolons. */
  hasMembers?: boolean
  /** Its blocks are told by their indentation. */
  isIndented?: boolean
  /** A semicolon that ends a statement is optional. */
  dropsSemicolons?: boolean
  /** Braces around a closure's or a match arm's one expression are optional. */
  dropsBraces?: boolean
  /** Colours and units may be in either case, and quotes around a word are optional. */
  isStyle?: boolean
}

const SLASHES = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/y
const QUOTED = /"(?:[^"\\\n]|\\[\s\S])*"|'(?:[^'\\\n]|\\[\s\S])*'/y
const CHARACTERS = /`[^`]*`|"(?:[^"\\]|\\[\s\S])*"|'(?:[^'\\\n]|\\[^'\n]*'??)'/y

const SCRIPT: Language = {
  ...{ comment: SLASHES, string: QUOTED, isScript: true, dropsSemicolons: true },
  imports:
    /^[ \t]*(?:import|export(?=\s*(?:type\s*)?[{*]))\b[\w\s{},*$]{1,4000}?\bfrom\s*["'].*?["']|^export\s*(?:type\s*)?\{[\w\s,$]*\}/gm,
}

const FAMILIES: [extensions: string, Language][] = [
  ['js jsx mjs cjs', SCRIPT],
  ['ts tsx mts cts vue svelte astro', { ...SCRIPT, hasMembers: true }],
  ['json jsonc json5', { comment: SLASHES, string: QUOTED }],
  ['css scss less', { comment: /\/\*[\s\S]*?(?:\*\/|$)/y, string: QUOTED, isStyle: true, dropsSemicolons: true }],
  [
    'py pyi',
    {
      ...{ comment: /#.*/y, isIndented: true, dropsSemicolons: true },
      string:
        /[bfru]{0,2}(?:"""(?:[^\\]|\\[\s\S])*?"""|'''(?:[^\\]|\\[\s\S])*?'''|"(?:[^"\\\n]|\\[\s\S])*"|'(?:[^'\\\n]|\\[\s\S])*')/iy,
      imports: /^(?:from +[\w.]+ +)?import\b *(?:\([\w\s,]*\)|(?:[\w .,*]|\\\n)+)/gm,
    },
  ],
  [
    'go',
    {
      comment: SLASHES,
      string: CHARACTERS,
      hasCharacters: true,
      dropsSemicolons: true,
      imports: /^import *(?:\([^()]*\)|[\w. ]*".*")/gm,
    },
  ],
  [
    'rs',
    {
      ...{ comment: SLASHES, string: CHARACTERS, hasCharacters: true, dropsBraces: true },
      imports: /^[ \t]*(?:pub(?:\(\w+\))? )?(?:use [\w\s:{},*]+|mod \w+|extern crate \w+);/gm,
    },
  ],
  [
    'c h cc cpp cxx hpp m mm cs java kt kts scala swift dart php proto zig',
    {
      comment: SLASHES,
      string: QUOTED,
      hasCharacters: true,
      imports: /^(?:# *include *[<"].*[>"]|(?:import|using|use) [\w .*\\]+;?$)/gm,
    },
  ],
  ['toml tf rb ex exs nix graphql', { comment: /#.*/y, string: QUOTED }],
  ['html xml svg', { comment: /<!--[\s\S]*?(?:-->|$)/y, string: QUOTED, dropsSemicolons: true }],
]

export const LANGUAGES = new Map(
  FAMILIES.flatMap(([extensions, language]) => extensions.split(' ').map((each) => [each, language] as const)),
)
