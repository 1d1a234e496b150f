export type Some<Item> = [Item, ...Item[]]

/** The items that have equal keys, in the order of their first. Node 20 has no `Map.groupBy`. */
export function groups<Item>(
  items: Item[],
  keyOf: (item: Item) => string | number | (string | number)[],
): Some<Item>[] {
  const found = new Map<string, Some<Item>>()
  for (const item of items) {
    const key = [keyOf(item)].flat().join('\0')
    if (!found.get(key)?.push(item)) found.set(key, [item])
  }
  return [...found.values()]
}
