/** 64 bits of hash, as two integers. Not node:crypto, which takes `status` milliseconds to load. */
export function hashOf(text: string): [number, number] {
  let [first, second] = [0x811c9dc5, 0x9747b28c]
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index)
    first = Math.imul(first ^ unit, 0x01000193)
    second = Math.imul(second ^ unit, 0x5bd1e995)
    second ^= second >>> 15
  }
  return [first, second]
}
