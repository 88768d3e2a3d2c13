// One entry of entity data, for each of the library's serializers.

import { float, long, nbt, optional, record, same, uuid } from './shapes.js'

/** @import { Shape } from './shapes.js' */

/**
 * The serializers that the suite calls by another name.
 * @type {Record<string, string>}
 */
const NAMES = {
  component: 'text',
  optional_component: 'optional_text',
  particles: 'particle_list',
  weathering_copper_golem_state: 'weathering_copper_state',
}

/**
 * JSON in 1.20.1, and NBT later.
 * @type {Shape}
 */
const text = {
  toJson: (value, library) => (typeof value === 'string' ? { json: value } : { nbt: nbt.toJson(value, library) }),
  fromJson: (json, library) => json.json ?? nbt.fromJson(json.nbt, library),
}

/**
 * A VarInt that is 0 for none, and otherwise the value plus `offset`.
 * @param {number} offset
 * @returns {Shape}
 */
function zeroIsNone(offset) {
  return {
    toJson: (value) => (value === 0 ? null : offset ? (value - offset) >>> 0 : value),
    fromJson: (json) => (json === null ? 0 : (json + offset) | 0),
  }
}

/**
 * A value that the suite holds as its bytes: here, what the library writes for what it read.
 * @param {string} type
 * @returns {Shape}
 */
function span(type) {
  return {
    toJson: (value, library) => library.write('entityMetadata', [{ key: 0, type, value }]).toString('hex').slice(4, -2),
    fromJson(json, library) {
      const header = Buffer.of(0, library.serializers.indexOf(type))
      return library.read('entityMetadata', Buffer.concat([header, Buffer.from(`${json}ff`, 'hex')]))[0].value
    },
  }
}

const ARMS = ['left', 'right']
const SPANS = [
  'item_stack',
  'particle',
  'particles',
  'wolf_variant',
  'optional_global_pos',
  'painting_variant',
  'resolvable_profile',
]

/**
 * By the library's name. The others are the same on both sides.
 * @type {Record<string, Shape>}
 */
const SHAPES = {
  long,
  float,
  component: text,
  optional_component: optional(text),
  compound_tag: nbt,
  rotations: record({ x: ['pitch', float], y: ['yaw', float], z: ['roll', float] }),
  vector3: record({ x: ['x', float], y: ['y', float], z: ['z', float] }),
  quaternion: record({ x: ['x', float], y: ['y', float], z: ['z', float], w: ['w', float] }),
  optional_block_pos: optional(same),
  optional_uuid: optional(uuid),
  optional_block_state: zeroIsNone(0),
  optional_unsigned_int: zeroIsNone(1),
  villager_data: record({ villager_type: ['villagerType'], profession: ['villagerProfession'], level: ['level'] }),
  humanoid_arm: {
    toJson: (value) => (typeof value === 'string' ? ARMS.indexOf(value) : value),
    fromJson: (json) => ARMS[json] ?? json,
  },
  ...Object.fromEntries(SPANS.map((type) => [type, span(type)])),
}

/** @type {Shape} */
export const entry = {
  toJson: ({ key, type, value }, library) => ({
    index: key,
    type: NAMES[type] ?? type,
    value: (SHAPES[type] ?? same).toJson(value, library),
  }),
  fromJson({ index, type: name, value }, library) {
    const type = Object.keys(NAMES).find((key) => NAMES[key] === name) ?? name
    return { key: index, type, value: (SHAPES[type] ?? same).fromJson(value, library) }
  },
}
