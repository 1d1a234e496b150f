// What a search knows of English: which words say little, and which are forms of one word.
import { stem } from 'porter2'

const setOf = (words: string): Set<string> => new Set(words.split(/\s+/))

/** They hold a sentence together. The single letters are what is left of "it's" and "don't". */
const FILLER = setOf(`a about after again all also am an and another any anything are as at be because been before
  being between both but by can could d did do does doing during each ever for from had has
  have having he her here hers him his how i if in into is it its just ll m many me might more most much my
  no not of on once one onto or other our out over re really s she should so some something such t than that the their
  them then there these they this those though through to too up us ve very was we were what when where whether
  which while who whom whose why will with would you your`)

/** People say these of any piece of work, whatever was said in it. */
const VAGUE = setOf(`ask asked bug bugs chat conversation discuss discussed error fix fixed fixing get got issue issues
  kind made make problem problems remember saw see session sort stuff talk talked thing things time tried trouble try type want wanted work
  worked working`)

export const isFiller = (word: string): boolean => FILLER.has(word)
export const isVague = (word: string): boolean => VAGUE.has(word)

/** Forms that no stemmer connects. Those that are also common words of their own, such as "left", are not here. */
const IRREGULAR = `become became,begin began begun,break broke broken,bring brought,build built,buy bought,catch caught,
  child children,choose chose chosen,come came,draw drew drawn,drive drove driven,eat ate eaten,fall fell fallen,feel felt,
  find found,fly flew flown,forget forgot forgotten,freeze froze frozen,get got gotten,give gave given,go went gone goes,
  grow grew grown,hang hung,hear heard,hide hid hidden,hold held,index indices,keep kept,know knew known,lose lost,
  make made,meet met,override overrode overridden,overwrite overwrote overwritten,pay paid,person people,rebuild rebuilt,
  rerun reran,rewrite rewrote rewritten,run ran,say said,see saw seen,sell sold,send sent,show shown,sing sang sung,
  sleep slept,speak spoke spoken,spend spent,stick stuck,take took taken,teach taught,tell told,think thought,
  throw threw thrown,understand understood,undo undid undone,win won,write wrote written`
  .split(/,\s*/)
  .map((forms) => forms.split(' '))

const INFLECTIONS = ['', 's', 'es', 'ed', 'ing']
const DERIVATIONS =
  `er ers or ors ion ions ional ation ations ate ates ated ating ator ators ment ments ness ful fully ly al
  ally able ible ability ibility ity ities ive ively ance ence ency ant ent ents ic ics ical ically ize izes ized izing izer
  ization izations ous ism ings`.split(/\s+/)

export interface Forms {
  /** Plurals and tenses by rule: crops, cropped. */
  inflected: string[]
  /** Other words with its stem, and irregular forms: migrate for migration, wrote for write. */
  related: string[]
}

/**
 * The other forms of a word. The index has words as written, so that their starts and near spellings can be found:
 * endings are tried on the stem, `known` keeps those that occur, and the stemmer says which belong.
 */
export function formsOf(word: string, known: (words: string[]) => string[]): Forms {
  if (!/^[a-z]{2,}$/.test(word)) return { inflected: [], related: [] }
  const own = stem(word)
  const irregular = IRREGULAR.find((forms) => forms.includes(word) || forms[0] === own) ?? []
  const root = stem(irregular[0] ?? word)
  // As in hope and hoping, happy and happiness, crop and cropping.
  const bases = [
    root,
    root.replace(/e$/, ''),
    root.replace(/i$/, 'y'),
    `${root}e`,
    root.replace(/[b-dgl-npr-t]$/, '$&$&'),
  ]
  const tried = [...new Set(bases)].flatMap((base) => [...INFLECTIONS, ...DERIVATIONS].map((ending) => base + ending))
  const inflections = new Set(inflectionsNear(word))
  const forms = known([...inflections, ...tried, ...irregular]).filter(
    (form) => form !== word && !isFiller(form) && ([own, root].includes(stem(form)) || irregular.includes(form)),
  )
  return {
    inflected: forms.filter((form) => inflections.has(form)),
    related: forms.filter((form) => !inflections.has(form)),
  }
}

/** Every spelling that adding or changing an inflection could give. Most are not words. */
function inflectionsNear(word: string): string[] {
  const bare = word.replace(/(?<=..)(ies|ied|ing|ed|es|s|e|y)$/, '')
  const bases = [word, bare, `${bare}e`, `${bare}i`, `${bare}y`, bare + bare.at(-1), bare.replace(/(.)\1$/, '$1')]
  return bases.flatMap((base) => INFLECTIONS.map((ending) => base + ending))
}
