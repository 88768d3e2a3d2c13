// The parts of minecraft-protocol that the adapter uses: its parser and serializer, by type name.

import minecraftData from 'minecraft-data'
import minecraftProtocol from 'minecraft-protocol'

const { createSerializer, states } = minecraftProtocol

/** What the library cannot do at all, as opposed to what it refuses. */
export class Unsupported extends Error {}

/** @typedef {{ protocol?: number, direction?: string, sizes?: object }} Context */

/** The types of the play state, in one version and direction. */
export class Library {
  /** @type {Map<string, Library>} */
  static #loaded = new Map()

  /**
   * @param {Context} context
   * @returns {Library}
   */
  static for(context) {
    if (context.sizes) throw new Unsupported('minecraft-protocol cannot be told the size of a value')
    const key = `${context.protocol} ${context.direction}`
    const library = Library.#loaded.get(key) ?? new Library(context)
    Library.#loaded.set(key, library)
    return library
  }

  /** @param {Context} context */
  constructor({ protocol, direction }) {
    if (protocol === undefined) throw new Error('the context needs a protocol')
    const release = minecraftData.versions.pc.find(
      (known) => known.version === protocol && minecraftData(known.minecraftVersion)?.version.version === protocol,
    )
    if (!release) throw new Unsupported(`minecraft-protocol has no protocol ${protocol}`)
    const options = { state: states.PLAY, isServer: direction !== 'serverbound', version: release.minecraftVersion }
    this.types = createSerializer({ ...options, customPackets: {} }).proto
    this.protocol = protocol
    /** A network tag's root lost its name in protocol 764. */
    this.nbtType = protocol < 764 ? 'nbt' : 'anonymousNbt'

    const { types } = /** @type {any} */ (minecraftData(release.minecraftVersion).protocol)
    const [, [, serializer]] = types.entityMetadataEntry ?? types.entityMetadata[1].type
    /** @type {string[]} The names of the entity data serializers, by id. */
    this.serializers = Object.values(serializer.type[1].mappings)
  }

  /**
   * Bytes left over are accepted, as by the library's own parser, which only logs them.
   * @param {string} type
   * @param {Buffer} bytes
   * @returns {any}
   */
  read(type, bytes) {
    return this.types.parsePacketBuffer(type, bytes).data
  }

  /**
   * The library writes into uninitialised memory. A fixed filling makes a byte that it passes
   * over show on every run.
   * @param {string} type
   * @param {unknown} value
   * @returns {Buffer}
   */
  write(type, value) {
    const bytes = Buffer.alloc(this.types.sizeOf(value, type), 0xaa)
    this.types.write(value, bytes, 0, type)
    return bytes
  }
}
