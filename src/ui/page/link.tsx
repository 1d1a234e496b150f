import type { ComponentChildren } from 'preact'
import { addressWith, go, type Params } from './address.ts'

interface Props {
  to: Params
  class?: string
  title?: string
  isCurrent?: boolean
  children: ComponentChildren
}

/** A real link, so it opens in a new tab too, which moves within the page on a plain click. */
export function Link({ to, isCurrent, ...rest }: Props) {
  const onClick = (event: MouseEvent): void => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return
    event.preventDefault()
    go(to)
  }
  return <a href={addressWith(to)} aria-current={isCurrent || undefined} onClick={onClick} {...rest} />
}

export function toSession({ client, id }: { client: string; id: string }): Params {
  return { view: 'sessions', session: `${client}/${id}` }
}
