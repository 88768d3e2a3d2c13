// The suite's codecs, each as one of the library's packets.

import { entry } from './entity-data.js'
import { Unsupported } from './library.js'
import { bytes, double, list, nbt, record, uuid } from './shapes.js'

/** @import { Shape } from './shapes.js' */

/** From this protocol on, the library gives a spawn's velocity only as scaled floats. */
const PACKED_VELOCITY = 775

/** @type {Shape} */
const velocity = { toJson: unlessPacked, fromJson: unlessPacked }

/** @type {Shape['toJson']} */
function unlessPacked(value, library) {
  if (library.protocol >= PACKED_VELOCITY) throw new Unsupported('minecraft-protocol hides the packed velocity fields')
  return value
}

/** @type {Shape} */
const chunkBlockEntities = {
  toJson: (chunk, library) =>
    chunk.blockEntities.map((/** @type {any} */ entity) => ({
      x: chunk.x * 16 + entity.x,
      y: entity.y,
      z: chunk.z * 16 + entity.z,
      block_entity_type: entity.type,
      nbt: nbt.toJson(entity.nbtData, library),
    })),
  fromJson() {
    throw new Unsupported('this codec only decodes')
  },
}

/** @type {Map<string, [packet: string, shape: Shape]>} */
export const CODECS = new Map([
  [
    'modern/block-entity-data',
    ['tile_entity_data', record({ position: ['location'], block_entity_type: ['action'], nbt: ['nbtData', nbt] })],
  ],
  ['modern/chunk-block-entities', ['map_chunk', chunkBlockEntities]],
  ['modern/custom-payload', ['custom_payload', record({ channel: ['channel'], data: ['data', bytes] })]],
  ['modern/entity-data', ['entity_metadata', record({ entity_id: ['entityId'], entries: ['metadata', list(entry)] })]],
  ['modern/remove-entities', ['entity_destroy', record({ entity_ids: ['entityIds'] })]],
  ['modern/set-passengers', ['set_passengers', record({ vehicle_id: ['entityId'], passenger_ids: ['passengers'] })]],
  [
    'modern/spawn-entity',
    [
      'spawn_entity',
      record({
        entity_id: ['entityId'],
        uuid: ['objectUUID', uuid],
        entity_type: ['type'],
        x: ['x', double],
        y: ['y', double],
        z: ['z', double],
        pitch: ['pitch'],
        yaw: ['yaw'],
        head_yaw: ['headPitch'],
        data: ['objectData'],
        velocity: ['velocity', velocity],
      }),
    ],
  ],
])
