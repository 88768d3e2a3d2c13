// What each version has: minecraft-data's lists, under the game's names and with the edits in data/.

import { readFileSync } from 'node:fs'
import minecraftData from 'minecraft-data'

/**
 * @typedef {object} Version
 * @property {number} protocol
 * @property {string} name
 * @property {string[]} releases
 * @property {Record<string, string[]>} lists Names by id: `items`, `play clientbound` and so on.
 * @property {Record<string, string[]>} fields Each entity type's field names, by index.
 *
 * @typedef {object} Description An entry of data/versions.json.
 * @property {number} protocol
 * @property {string} name
 * @property {string[]} releases
 * @property {string} [minecraftData]
 * @property {Record<string, Record<string, string>>} [renamed] It holds for later versions too.
 * @property {{ list: string, put?: string, after?: string, drop?: string }[]} [edits]
 * @property {Record<string, { extends: string, own: string[] }>} [fields]
 */

/** @param {string} name */
const readData = name => JSON.parse(readFileSync(new URL(`data/${name}.json`, import.meta.url), 'utf8'))

/** @type {Record<string, Record<string, string | null>>} */
const PACKET_NAMES = readData('packet-names').names
/** @type {Record<number, Record<string, string[]>>} */
const REGISTRIES = readData('registries').protocols
/** @type {Record<string, string | Record<string, string>>} */
const FIELD_TYPES = readData('field-types').types
/** @type {Record<string, string>} */
const SERIALIZER_NAMES = {
  component: 'text',
  optional_component: 'optional_text',
  particles: 'particle_list',
  weathering_copper_golem_state: 'weathering_copper_state'
}

/** The classes that most types extend, each with its last field. */
export const BASES = { entity: 'ticks_frozen', living: 'sleeping_pos', mob: 'mob_flags' }

export const PACKET_LISTS = Object.keys(PACKET_NAMES)

/**
 * The names of a protodef mapper, by id.
 * @param {[string, { mappings: Record<string, string> }]} mapper
 */
const mapped = ([, { mappings }]) => Object.entries(mappings).sort(([a], [b]) => Number(a) - Number(b)).map(([, name]) => name)

/** @param {{ id: number, name: string }[]} entries */
function namesById (entries) {
  if (entries.some(({ id }, index) => id !== index)) throw new Error('a registry has a gap')
  return entries.map(({ name }) => name)
}

/** @param {string} name */
function fromMinecraftData (name) {
  const data = minecraftData(name)
  /** @type {any} Its schemas have no declared types. */
  const protocol = data.protocol
  const entry = protocol.types.entityMetadataEntry ?? protocol.types.entityMetadata[1].type
  /** @type {Version['lists']} */
  const lists = {
    serializers: mapped(entry[1][1].type).map(name => SERIALIZER_NAMES[name] ?? name),
    components: protocol.types.SlotComponentType ? mapped(protocol.types.SlotComponentType) : [],
    particles: namesById(data.particlesArray),
    entities: namesById(data.entitiesArray),
    items: namesById(data.itemsArray)
  }
  for (const list of PACKET_LISTS) {
    const [state, direction] = list.split(' ')
    const side = protocol[state === 'handshake' ? 'handshaking' : state]?.[direction === 'clientbound' ? 'toClient' : 'toServer']
    const names = side ? mapped(side.types.packet[1][0].type) : []
    lists[list] = names.filter(name => PACKET_NAMES[list][name] !== null).map(name => PACKET_NAMES[list][name] ?? name)
  }
  const fields = Object.fromEntries(data.entitiesArray.map(entity => [entity.name, entity.metadataKeys ?? []]))
  return { lists, fields }
}

/**
 * @param {string[]} names
 * @param {string | undefined} name
 */
function position (names, name) {
  const index = names.indexOf(name ?? '')
  if (index < 0) throw new Error(`an edit names ${name}, which its list lacks`)
  return index
}

/**
 * The fields of a base class or of an entity type.
 * @param {Version['fields']} fields
 * @param {string} name
 */
export function fieldsOf (fields, name) {
  const last = Object.entries(BASES).find(([base]) => base === name)?.[1]
  return last ? fields.zombie.slice(0, position(fields.zombie, last) + 1) : fields[name]
}

/**
 * Each field of a mob or a player, and its serializer, with a space between.
 * @param {Version} version
 */
export function typedFields ({ protocol, fields, lists }) {
  return [...new Set([...fieldsOf(fields, 'mob'), ...fields.player])].map(name => {
    const entry = FIELD_TYPES[name] ?? {}
    const type = typeof entry === 'string' ? entry : Object.entries(entry).findLast(([first]) => Number(first) <= protocol)?.[1]
    if (!type || !lists.serializers.includes(type)) throw new Error(`protocol ${protocol} has no type for ${name}`)
    return `${name} ${type}`
  })
}

/** @returns {Version[]} */
export function readVersions () {
  /** @type {Description[]} */
  const descriptions = readData('versions').versions
  /** @type {Version[]} */
  const versions = []
  for (const [index, { protocol, name, releases, ...description }] of descriptions.entries()) {
    const { lists, fields } = description.minecraftData ? fromMinecraftData(description.minecraftData) : structuredClone(versions[index - 1])
    Object.assign(lists, REGISTRIES[protocol])
    for (const { renamed } of descriptions.slice(0, index + 1)) {
      for (const [list, names] of Object.entries(renamed ?? {})) lists[list] = lists[list].map(name => names[name] ?? name)
    }
    for (const { list, put, after, drop } of description.edits ?? []) {
      if (drop) lists[list].splice(position(lists[list], drop), 1)
      if (!put) continue
      lists[list] = lists[list].filter(name => name !== put)
      lists[list].splice(position(lists[list], after) + 1, 0, put)
    }
    for (const [type, { extends: base, own }] of Object.entries(description.fields ?? {})) {
      fields[type] = [...fieldsOf(fields, base), ...own]
    }
    const bare = lists.entities.find(type => !fields[type]?.length)
    if (bare) throw new Error(`protocol ${protocol} gives no fields for ${bare}`)
    versions.push({ protocol, name, releases, lists, fields })
  }
  return versions
}
