// The clients, as the server names them.

import { createContext } from 'preact'
import { useContext } from 'preact/hooks'

export interface ClientName {
  name: string
  label: string
}

export const Clients = createContext<ClientName[]>([])

export function useClientLabel(): (name: string) => string {
  const clients = useContext(Clients)
  return (name) => clients.find((client) => client.name === name)?.label ?? name
}

/** Two letters for each name: its first, and the earliest other that no name before it has paired with that. */
export function monograms(names: string[]): Map<string, string> {
  const given = new Map<string, string>()
  for (const name of new Set(names)) {
    const [first = '', ...rest] = name
    const pairs = rest.map((letter) => first.toUpperCase() + letter)
    given.set(name, pairs.find((pair) => ![...given.values()].includes(pair)) ?? first.toUpperCase())
  }
  return given
}
