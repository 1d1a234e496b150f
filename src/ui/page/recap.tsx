import { Fragment } from 'preact'
import { type Recap, recapLines } from '../../model/recap.ts'

export function RecapList({ recap, title }: { recap: Recap; title: string | null }) {
  const lines = recapLines(recap, title)
  if (lines.length === 0) return null
  return (
    <dl class="recap" title={recap.by ? `Summary by ${recap.by}` : undefined}>
      {lines.map(([label, text]) => (
        <Fragment key={label}>
          <dt>{label}</dt>
          <dd>{text}</dd>
        </Fragment>
      ))}
    </dl>
  )
}
