// Clients are named by the server. Each gets its colour from its place in the server's list.
import { createContext } from 'preact'
import { useContext } from 'preact/hooks'
import { monograms } from './monograms.ts'

export interface ClientName {
  name: string
  label: string
}

export const Clients = createContext<ClientName[]>([])

const FIRST_HUE = 40
const GOLDEN_ANGLE = 137.5

export function useClientLabel(): (name: string) => string {
  const clients = useContext(Clients)
  return (name) => clients.find((client) => client.name === name)?.label ?? name
}

export function Avatar({ client }: { client: string }) {
  const names = useContext(Clients).map(({ name }) => name)
  const place = names.indexOf(client)
  const label = useClientLabel()(client)
  return (
    <span class="avatar" role="img" aria-label={label} style={{ '--hue': FIRST_HUE + place * GOLDEN_ANGLE }}>
      {monograms([...names, client]).get(client)}
    </span>
  )
}
