// Joins the versions of a list into one, in which each name has the range of protocols that hold it.

/** @typedef {{ name: string, first: number, last: number }} Row */

/**
 * The longest run of names that both lists have in the same order.
 * @param {string[]} old
 * @param {string[]} names
 */
function keptInOrder (old, names) {
  const places = new Map(old.map((name, index) => [name, index]))
  /** @type {{ place: number, before: any }[]} For each length, the run that ends earliest. */
  const ends = []
  for (const name of names) {
    const place = places.get(name)
    if (place === undefined) continue
    const length = ends.findLastIndex(end => end.place < place) + 1
    ends[length] = { place, before: ends[length - 1] }
  }
  const kept = new Set()
  for (let end = ends.at(-1); end; end = end.before) kept.add(old[end.place])
  return kept
}

/**
 * A name's id in a protocol is the number of rows before it that the protocol has. A name that
 * moves gets a new row.
 * @param {[number, string[]][]} lists Each protocol with its list, oldest first.
 */
export function merge (lists) {
  /** @type {Row[]} */
  const rows = []
  let previous = 0
  for (const [protocol, names] of lists) {
    const live = rows.filter(row => row.last === previous)
    const kept = keptInOrder(live.map(row => row.name), names)
    let next = 0
    for (const name of names) {
      const row = kept.has(name) && live.find(row => row.name === name)
      if (row) {
        row.last = protocol
        next = rows.indexOf(row) + 1
      } else {
        rows.splice(next++, 0, { name, first: protocol, last: protocol })
      }
    }
    previous = protocol
  }
  for (const [protocol, names] of lists) {
    const held = rows.filter(row => row.first <= protocol && protocol <= row.last)
    if (held.map(row => row.name).join() !== names.join()) throw new Error(`the rows do not give protocol ${protocol}'s list`)
  }
  return rows
}
