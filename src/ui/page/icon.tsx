const RING = 'M8 2.25a5.75 5.75 0 1 0 0 11.5 5.75 5.75 0 0 0 0-11.5'

const WARNING = 'M8 2.5 14 13H2zM8 6.8v2.4M8 11.1v.01'

const PATHS = {
  pending: RING,
  active: `${RING}M8 5v6a3 3 0 0 0 0-6M9.3 6v4`,
  done: `${RING}M5.5 8.2l1.8 1.8 3.2-3.7`,
  blocked: `${RING}M5.5 8h5`,
  failed: `${RING}M6 6l4 4M10 6l-4 4`,
  snoozed: 'M13 9.6A5.4 5.4 0 0 1 6.4 3 5.4 5.4 0 1 0 13 9.6z',
  checkout: 'M4.5 2v8.4a1.7 1.7 0 1 0 .01 0M11.5 5.6a1.7 1.7 0 1 0-.01 0c0 2.9-7 1.4-7 4.4',
  unknown: `${RING}M6.4 6.5a1.6 1.6 0 1 1 2.4 1.4c-.5.3-.8.5-.8 1M8 11v.01`,
  warning: WARNING,
  /** In the colour of what is around it, where `warning` is amber. */
  concern: WARNING,
  collision: 'M2 8h4.5M4.5 5.5 7 8l-2.5 2.5M14 8H9.5M11.5 5.5 9 8l2.5 2.5',
  offPlan: 'M7 3H3v10h10V9M9.5 2.5h4v4M13.5 2.5 8 8',
  clock: `${RING}M8 5v3.2l2 1.3`,
  chevron: 'm6 4 4 4-4 4',
  up: 'm4 10 4-4 4 4',
  down: 'm4 6 4 4 4-4',
  end: 'M8 2.5v8M4.5 7 8 10.5 11.5 7M3.5 13.5h9',
  outline: 'M6 4h7.5M6 8h7.5M6 12h7.5M2.8 4v.01M2.8 8v.01M2.8 12v.01',
  link: 'M6.8 9.2a2.6 2.6 0 0 0 3.7 0l2.2-2.2A2.6 2.6 0 0 0 9 3.3l-.7.7M9.2 6.8a2.6 2.6 0 0 0-3.7 0L3.3 9A2.6 2.6 0 0 0 7 12.7l.7-.7',
  close: 'm4 4 8 8M12 4l-8 8',
  search: 'M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M10.5 10.5l3 3',
  theme: `${RING}M8 2.5v11M8 5l3-1.5M8 8l4.8-2.5M8 11l5.5-3`,
  keys: 'M2 4h12v8H2zM5.5 9.5h5M4.7 6.6v.01M8 6.6v.01M11.3 6.6v.01',
  pen: 'm3 13 .7-3L11 2.7 13.3 5 6 12.3z',
  prompt: 'm3.5 5 3 3-3 3M8.5 11.5h4',
  branch: 'M4.5 2.5v4a3 3 0 0 0 3 3h5M10 7l2.5 2.5L10 12',
}

export type IconName = keyof typeof PATHS

/** With no `label` it is decoration. */
export function Icon({ name, label }: { name: IconName; label?: string }) {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" role="img" aria-label={label} aria-hidden={!label}>
      <path d={PATHS[name]} />
    </svg>
  )
}
