// Styled text as elements.
import type { ComponentChildren } from 'preact'
import { type Find, type Run, type Style, withFoundAddresses, withMatches } from '../markdown/blocks.ts'

const TAGS = { strong: 'strong', emphasis: 'em', delete: 'del', code: 'code', footnote: 'sup' } as const

/** A match that crosses styles is several <mark>s, and all but the first have the class `rest`. */
export function Runs({ runs, find }: { runs: Run[]; find?: Find | undefined }) {
  const links = neighbours(withMatches(withFoundAddresses(runs, find), find), (run) => run.link).map(
    ([link, within]) =>
      link ? (
        <a href={link} title={link} target="_blank" rel="noopener noreferrer">
          {styled(within, 0)}
        </a>
      ) : (
        styled(within, 0)
      ),
  )
  return <>{links}</>
}

/** Neighbours share an element, so that a mark does not cut a piece of code in three. */
function styled(runs: Run[], depth: number): ComponentChildren {
  return neighbours(runs, (run) => run.styles[depth]).map(([style, within]) =>
    style ? inStyle(style, styled(within, depth + 1)) : within.map(marked),
  )
}

function inStyle(style: Style, children: ComponentChildren) {
  const Tag = TAGS[style as keyof typeof TAGS]
  return Tag ? <Tag>{children}</Tag> : <span class={`text-${style}`}>{children}</span>
}

const marked = ({ text, match }: Run) =>
  match ? <mark class={match === 'rest' ? 'rest' : undefined}>{text}</mark> : text

function neighbours<Key>(runs: Run[], keyOf: (run: Run) => Key): [Key, Run[]][] {
  const groups: [Key, Run[]][] = []
  for (const run of runs) {
    const last = groups.at(-1)
    if (last && last[0] === keyOf(run)) last[1].push(run)
    else groups.push([keyOf(run), [run]])
  }
  return groups
}
