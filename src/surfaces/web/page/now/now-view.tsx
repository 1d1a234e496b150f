// Who needs the user, across every project.
import { Avatar, StateLabel } from '../../../../ui/page/session.tsx'
import type { View, ViewProps } from '../../../../ui/page/view.ts'

export const nowView: View = { name: 'now', label: 'Now', Page: NowView }

function NowView({ sessions }: ViewProps) {
  return (
    <ul class="now">
      {sessions.map((session) => (
        <li key={`${session.client}/${session.id}`} class="row">
          <Avatar client={session.client} />
          {session.title}
          <StateLabel of={session} />
        </li>
      ))}
    </ul>
  )
}
