// Below the header: why the views may be out of date, or lack something.
import { type Warning, warningLines } from '../../../model/errors.ts'
import { clockOf } from '../../../model/time.ts'
import type { StatusFrame } from '../../../ui/events.ts'
import { useFailure } from '../../../ui/page/failed-reads.ts'
import { useAnswer } from '../../../ui/page/requests.ts'

export function Disconnected({ since }: { since: number | undefined }) {
  return (
    <p class="notice" role="alert">
      perch is not answering{since && `, so what you see is from ${clockOf(since)} and may be out of date`}. Trying
      again…
    </p>
  )
}

/** While perch answers. Warnings name what the views lack, such as the sessions in a file that cannot be read. */
export function Notices({ frame, version }: { frame: StatusFrame; version: string }) {
  const failure = useFailure()
  const lines = [...behind(frame), ...warningLines(useAnswer<Warning[]>('/warnings', version).value ?? [])]
  return (
    <>
      {failure && (
        <p class="notice" role="alert">
          A read failed: {failure.replace(/\.$/, '')}. What you see may be out of date. Trying again…
        </p>
      )}
      {lines.length > 0 && (
        <ul class="notice warnings" aria-label="Warnings" aria-live="polite">
          {lines.map((line) => (
            <li key={line}>{line}</li>
          ))}
        </ul>
      )}
    </>
  )
}

function behind({ isCurrent, indexing }: StatusFrame): string[] {
  if (indexing !== null) {
    return [`perch is still reading your history (${Math.floor(indexing * 100)}%), so some sessions may be missing.`]
  }
  return isCurrent ? [] : ["perch may be behind your agents' files, so changes can show late."]
}
