import { Command } from '../../../ui/page/command.tsx'

/** In place of every view, while this browser has no token that the server accepts. */
export function Locked() {
  return (
    <div class="locked" role="alert">
      <img src="/assets/icon.svg" alt="" />
      <h1>This page needs its token</h1>
      <p>Sessions hold private text, so each browser has to be let in once. Run this in a terminal:</p>
      <Command text="perch board --open" />
      <p>If that does not let this browser in, paste the address that it prints into the address bar.</p>
    </div>
  )
}
