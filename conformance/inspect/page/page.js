// The script of `mobwire inspect --html`. Whatever the report holds is only ever set as text.

/**
 * @typedef {object} Change
 * @property {[number, string | number]} [spawned]
 * @property {[number, (number | null)[]]} [at]
 * @property {[number, string, number]} [value]
 * @property {number} [removed]
 * @property {object} [reset]
 *
 * @typedef {[connection: number, time: number | null, line: string, entity: number | null,
 *   size: number, hex: string, fields: number[], changes: Change[]]} Packet
 *   Each field is three numbers: its place in `paths`, its start and its end.
 *
 * @typedef {object} Report
 * @property {Packet[]} packets
 * @property {string[]} paths
 * @property {string[]} notes
 * @property {{ severity: string, text: string, packet: number | null }[]} findings
 * @property {Record<string, number>} omitted
 *
 * @typedef {object} Life One entity, from its spawn to its removal. Moments are places in `packets`.
 * @property {number} connection
 * @property {string} name
 * @property {number} start
 * @property {number} end
 * @property {number[][]} path Moment, x, y and z.
 * @property {Map<string, number[][]>} values Moment and value.
 */

const ROW_HEIGHT = 20
const ROWS_SHOWN = 15

/** @param {string} id */
const element = id => /** @type {HTMLElement} */ (document.getElementById(id))
const [search, slider] = /** @type {HTMLInputElement[]} */ (['search', 'time'].map(element))
const chooser = /** @type {HTMLSelectElement} */ (element('entity'))
const map = /** @type {HTMLCanvasElement} */ (element('map'))
const list = element('packets')

/** @type {Report} */
const { packets, paths, notes, findings, omitted } = JSON.parse(element('report').textContent ?? '')
const hasTimes = packets.every(packet => packet[1] !== null)
const hasSeveral = packets.some(packet => packet[0] !== packets[0][0])
const { lives, subjects } = followEntities()
const severities = new Map(findings.map(({ packet, severity }) => [packet, severity]))

/** The places of the packets that the search finds. */
let found = packets.map((_, index) => index)
let current = -1
/** @type {Life | undefined} */
let chosen
let zoom = 1
/** @type {{ life: Life, x: number, y: number }[]} Where the map has drawn each entity. */
let marks = []

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
function make (tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties)
  made.append(...children)
  return made
}

/** Every life, and for each packet the one that it is about, even if that has ended. */
function followEntities () {
  /** @type {Life[]} */
  const lives = []
  /** @type {Map<number, Map<number | null, Life>>} By connection and id. */
  const worlds = new Map()
  const subjects = packets.map(([connection, , , entity, , , , changes], moment) => {
    const world = worlds.get(connection) ?? new Map()
    worlds.set(connection, world)
    /** @param {Life | undefined} life */
    const end = life => life && (life.end = Math.min(life.end, moment))
    /** @type {(id: number, type: string | number) => Life} */
    const begin = (id, type) => {
      end(world.get(id))
      const name = `${hasSeveral ? `#${connection} ` : ''}${id} ${type}`
      const life = { connection, name, start: moment, end: Infinity, path: [], values: new Map() }
      world.set(id, life)
      lives.push(life)
      return life
    }
    /** @param {number} id */
    const lifeOf = id => world.get(id) ?? begin(id, 'not spawned')
    for (const { spawned, at, value, removed, reset } of changes) {
      if (spawned) begin(...spawned)
      if (at && !at[1].includes(null)) lifeOf(at[0]).path.push([moment, ...at[1]])
      if (value) {
        const { values } = lifeOf(value[0])
        if (!values.get(value[1])?.push([moment, value[2]])) values.set(value[1], [[moment, value[2]]])
      }
      if (removed !== undefined) end(world.get(removed))
      if (reset) {
        world.forEach(end)
        world.clear()
      }
    }
    return world.get(entity)
  })
  return { lives, subjects }
}

/** @param {number} moment */
const clock = moment => hasTimes ? `${packets[moment]?.[1]?.toFixed(3)} s` : `packet ${moment + 1}`
/** @param {number} number */
const short = number => String(Number(number.toFixed(3)))
/** @param {number[]} numbers */
const extent = numbers => [numbers.reduce((a, b) => Math.min(a, b), Infinity), numbers.reduce((a, b) => Math.max(a, b), -Infinity)]

/** Only the rows in view exist. */
function showRows () {
  const first = Math.floor(list.scrollTop / ROW_HEIGHT)
  element('rows').replaceChildren(...found.slice(first, first + ROWS_SHOWN + 1).map((index, place) => {
    const [connection, , line] = packets[index]
    const start = (hasTimes ? clock(index).padStart(10) : '') + (hasSeveral ? ` #${connection}` : '')
    const row = make('div', {
      id: `packet-${index}`,
      role: 'option',
      ariaSelected: String(index === current),
      className: severities.get(index) ?? '',
      onclick: () => choosePacket(index)
    }, `${start} ${line}`)
    row.style.top = `${(first + place) * ROW_HEIGHT}px`
    return row
  }))
  list.setAttribute('aria-activedescendant', `packet-${current}`)
}

function runSearch () {
  const words = search.value.split(/\s+/).map(word => new RegExp(word.replace(/[^\w]/g, '\\$&'), 'i'))
  found = []
  packets.forEach((packet, index) => words.every(word => word.test(packet[2])) && found.push(index))
  element('matches').textContent = `${found.length} of ${packets.length}`
  element('rows').style.height = `${found.length * ROW_HEIGHT}px`
  list.scrollTop = 0
  showRows()
}

/** @param {number} index */
function choosePacket (index) {
  current = index
  const top = found.indexOf(index) * ROW_HEIGHT
  if (top < list.scrollTop || top + ROW_HEIGHT > list.scrollTop + list.clientHeight) list.scrollTop = top - list.clientHeight / 2
  showRows()

  const [, , line, , size, hex, fields] = packets[index]
  const life = subjects[index]
  element('line').replaceChildren(line, life ? entityButton(life, index) : '')
  /** @type {HTMLElement[]} */
  const rows = []
  let shown = 0
  // Inner fields come first, so an outer one is left with the bytes that are its own.
  /** @type {(name: string, end: number) => void} */
  const addRow = (name, end) => {
    if (end <= shown || 2 * shown >= hex.length) return
    const bytes = hex.slice(2 * shown, 2 * end).replace(/../g, '$& ')
    rows.push(make('tr', {}, ...[String(shown), name, bytes].map(text => make('td', {}, text))))
    shown = end
  }
  const ranges = Array.from({ length: fields.length / 3 }, (_, field) => fields.slice(3 * field, 3 * field + 3))
  for (const [path, start, end] of ranges.toSorted((a, b) => a[2] - b[2] || b[1] - a[1])) {
    const outer = ranges.find(([, from, to]) => from <= shown && start <= to)
    addRow(outer ? paths[outer[0]] : '', start)
    addRow(paths[path], end)
  }
  addRow('', size)
  const missing = size - hex.length / 2
  if (missing) rows.push(make('tr', {}, make('td', { colSpan: 3 }, `${missing} more bytes are left out; --hex shows them.`)))
  element('fields').replaceChildren(...rows)
  slider.value = String(index)
  draw()
}

/** @type {(life: Life, moment: number) => HTMLElement} */
const entityButton = (life, moment) => make('button', {
  onclick: () => {
    slider.value = String(moment)
    chooseEntity(life)
    chooser.focus()
  }
}, 'Entity')

/** @param {Life | undefined} life */
function chooseEntity (life) {
  [chosen, zoom] = [life, 1]
  chooser.selectedIndex = life ? lives.indexOf(life) + 1 : 0
  draw()
}

/** @param {number} index */
function goToPacket (index) {
  search.value = ''
  runSearch()
  chooseEntity(subjects[index])
  choosePacket(index)
}

/**
 * Clears a canvas, and gives it a pixel for each of the screen's.
 * @param {HTMLCanvasElement} canvas
 */
function penOf (canvas) {
  const { clientWidth: width, clientHeight: height } = canvas
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio })
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'))
  pen.scale(devicePixelRatio, devicePixelRatio)
  pen.fillStyle = pen.strokeStyle = getComputedStyle(canvas).color
  pen.font = '11px system-ui, sans-serif'
  return { pen, width, height }
}

/** @param {number} now */
function drawMap (now) {
  const { pen, width, height } = penOf(map)
  const connection = chosen?.connection ?? packets[now]?.[0]
  const shown = lives.filter(life => life.connection === connection && life.path.length)
  const points = (chosen?.path.length ? [chosen] : shown).flatMap(life => life.path)
  marks = []
  if (!points.length) return pen.fillText('No entity has a position.', 8, 16)
  const [[west, east], [north, south]] = [1, 3].map(axis => extent(points.map(point => point[axis])))
  const scale = zoom * 0.75 * Math.min(width / Math.max(east - west, 8), height / Math.max(south - north, 8))
  const focus = zoom > 1 ? chosen?.path.findLast(([moment]) => moment <= now) : undefined
  const [middleX, middleZ] = focus ? [focus[1], focus[3]] : [(west + east) / 2, (north + south) / 2]
  pen.fillText(`${Math.round(width / scale)} blocks across, around x=${Math.round(middleX)} z=${Math.round(middleZ)}`, 8, height - 8)
  shown.forEach((life, index) => {
    if (life.start > now) return
    const isAlive = now < life.end
    pen.fillStyle = pen.strokeStyle = `hsl(${215 + index * 137} 65% 45%)`
    pen.globalAlpha = life === chosen || isAlive && !chosen ? 1 : 0.65
    pen.lineWidth = life === chosen ? 2 : 1
    pen.beginPath()
    let [x, y] = [NaN, NaN]
    for (const point of life.path) {
      if (point[0] > now) break
      pen.lineTo(x = width / 2 + (point[1] - middleX) * scale, y = height / 2 + (point[3] - middleZ) * scale)
    }
    pen.stroke()
    if (!isAlive) return
    pen.fillRect(x - 3, y - 3, 6, 6)
    if (life === chosen || shown.length <= 40) pen.fillText(life.name.replace('minecraft:', ''), x + 6, y - 4)
    marks.push({ life, x, y })
  })
}

/** @param {number} now */
function drawPlots (now) {
  const { path = [], values = [], start = 0 } = chosen ?? {}
  /** @type {[string, number[][]][]} */
  const axes = [...'xyz'].map((name, axis) => [name, path.map(point => [point[0], point[axis + 1]])])
  /** @param {number} moment */
  const timeOf = moment => hasTimes ? packets[moment][1] ?? 0 : moment
  element('plots').replaceChildren(chosen ? '' : 'Choose an entity to see its values.')
  const plots = [...axes, ...values].filter(([, series]) => series.length).map(([name, series]) => {
    const [low, high] = extent(series.map(([, value]) => value))
    const value = series.findLast(([moment]) => moment <= now)?.[1]
    const label = `${name}: ${value === undefined ? 'not yet sent' : short(value)} (${short(low)} to ${short(high)})`
    const canvas = make('canvas', { role: 'img', ariaLabel: `${name} over time` })
    element('plots').append(make('figure', {}, make('figcaption', {}, label), canvas))
    return { canvas, series, low, high }
  })
  for (const { canvas, series, low, high } of plots) {
    const { pen, width, height } = penOf(canvas)
    const [from, to] = [start, Math.min(chosen?.end ?? 0, packets.length - 1)].map(timeOf)
    /** @param {number} moment */
    const across = moment => (timeOf(moment) - from) / (to - from || 1) * (width - 1)
    pen.fillRect(across(now), 0, 1, height)
    pen.strokeStyle = '#3b82f6'
    pen.lineWidth = 1.5
    // A value holds until the next one comes.
    let y = NaN
    for (const [moment, value] of series) {
      pen.lineTo(across(moment), y)
      pen.lineTo(across(moment), y = 3 + (height - 6) * (high > low ? (high - value) / (high - low) : 0.5))
    }
    pen.lineTo(width, y)
    pen.stroke()
  }
}

function draw () {
  const now = slider.valueAsNumber
  element('clock').textContent = slider.ariaValueText = packets.length ? clock(now) : ''
  drawMap(now)
  drawPlots(now)
}

function showFindings () {
  const counts = ['error', 'warning'].map(kind => `${kind}s: ${findings.filter(({ severity }) => severity === kind).length}`)
  element('totals').textContent = `Packets: ${packets.length}, entities: ${lives.length}, ${counts.join(', ')}`
  const left = Object.entries(omitted).filter(([, count]) => count).map(([what, count]) => `${count} ${what}`)
  if (left.length) element('omitted').textContent = `To keep this page small, it leaves out the last ${left.join(' and ')}. A filter such as --entity or --connection makes room.`
  element('notes').append(...notes.map(note => make('li', {}, note)))
  element('findings').append(...findings.map(({ severity, text, packet }) => {
    const item = make('li', {}, make('b', { className: severity }, `${severity}: `), text)
    if (packet === null) return item
    const onclick = () => {
      goToPacket(packet)
      list.focus()
    }
    const life = subjects[packet]
    item.append(make('button', { onclick }, 'Packet'), life ? entityButton(life, packet) : '')
    return item
  }), findings.length ? '' : make('li', {}, 'None.'))
}

list.onscroll = showRows
list.addEventListener('keydown', event => {
  /** @type {Record<string, number>} */
  const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: ROWS_SHOWN, PageUp: -ROWS_SHOWN, End: Infinity, Home: -Infinity }
  if (!(event.key in steps) || !found.length) return
  event.preventDefault()
  choosePacket(found[Math.min(Math.max(found.indexOf(current) + steps[event.key], 0), found.length - 1)])
})
search.oninput = runSearch
slider.oninput = draw
chooser.onchange = () => chooseEntity(lives[chooser.selectedIndex - 1])
map.addEventListener('click', ({ offsetX, offsetY }) => chooseEntity(marks.find(({ x, y }) => Math.hypot(x - offsetX, y - offsetY) < 10)?.life))
for (const [id, factor] of Object.entries({ nearer: 2, farther: 0.5 })) {
  element(id).onclick = () => {
    zoom *= factor
    draw()
  }
}
addEventListener('resize', draw)
addEventListener('keydown', event => {
  if (event.key !== '/' || event.target === search) return
  event.preventDefault()
  search.focus()
})

for (const name of ['all', ...lives.map(life => life.name)]) chooser.append(make('option', {}, name))
slider.value = slider.max = String(Math.max(packets.length - 1, 0))
showFindings()
const first = findings.find(({ packet }) => packet !== null)?.packet ?? null
if (first === null) {
  runSearch()
  draw()
} else {
  goToPacket(first)
}
