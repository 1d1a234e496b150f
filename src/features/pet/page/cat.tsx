import { useEffect, useMemo, useState } from 'preact/hooks'
import { glowing, SIZE, stripsOf } from '../drawing/canvas.ts'
import { drawCat } from '../drawing/draw.ts'
import type { Mood } from '../pet.ts'

/** It moves only when it has a `label`, and the user has not asked for less motion. */
export function Cat({ level, mood, label }: { level: number; mood: Mood; label?: string }) {
  const frames = useMemo(() => drawCat(level, mood), [level, mood])
  const [step, setStep] = useState(0)
  const { picture, ms } = frames[step % frames.length] ?? { picture: [], ms: 0 }
  useEffect(() => {
    if (!label || matchMedia('(prefers-reduced-motion: reduce)').matches) return
    const timer = setTimeout(() => setStep(step + 1), ms)
    return () => clearTimeout(timer)
  }, [step, ms, label])
  const paths = useMemo(() => {
    const byColour = new Map<string, string>()
    for (const { x, y, width, colour } of stripsOf(glowing(picture))) {
      byColour.set(colour, `${byColour.get(colour) ?? ''}M${x} ${y}h${width}v1H${x}z`)
    }
    return [...byColour]
  }, [picture])
  return (
    <svg class="cat" viewBox={`0 0 ${SIZE} ${SIZE}`} role="img" aria-label={label} aria-hidden={!label}>
      {paths.map(([colour, path]) => (
        <path key={colour} fill={colour} d={path} />
      ))}
    </svg>
  )
}
