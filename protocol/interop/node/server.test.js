// minecraft-protocol's clients, on several versions at once, in the example server's world.

import assert from 'node:assert/strict'
import { on } from 'node:events'
import test from 'node:test'

import gameData from 'minecraft-data'
import protocol from 'minecraft-protocol'
import nbt from 'prismarine-nbt'

import { LOOPBACK, start } from './programs.js'

/** @import { TestContext } from 'node:test' */

const VERSIONS = ['1.20.1', '1.20.6', '1.21.4', '26.1']
const [WALKER, SWORD] = [1, 2]
const [STANDING, SNEAKING, CRAWLING, CHANGE_CODE] = [16, 17, 18, 22]
const STAND_TO_SNEAK = 1
const MOVES = ['entity_move_look', 'entity_teleport', 'sync_entity_position']

/**
 * Gives every packet, by name, until the walker has been seen to stoop.
 * @param {TestContext} t
 * @param {number} port
 * @param {string} version
 */
async function watch(t, port, version) {
  const client = protocol.createClient({ host: LOOPBACK, port, version, username: 'Ada', auth: 'offline' })
  t.after(() => client.socket.destroy())
  /** @type {Record<string, any[]>} */
  const seen = {}
  for await (const [packet, { name }] of on(client, 'packet', { close: ['end'] })) {
    ;(seen[MOVES.includes(name) ? 'moves' : name] ??= []).push(packet)
    const stoops = name === 'entity_metadata' && packet.entityId === WALKER && values(packet)[CHANGE_CODE] === STAND_TO_SNEAK
    if (stoops && seen.moves?.length > 5) return seen
  }
  throw new Error(`the server ended the connection of ${version}`)
}

/** @param {{ metadata: { key: number, value: any }[] }} packet */
function values({ metadata }) {
  return Object.fromEntries(metadata.map(({ key, value }) => [key, value]))
}

/**
 * @param {any} stack
 * @param {Record<string, any[]>} seen
 * @param {string} version
 */
function describe(stack, seen, version) {
  const data = gameData(version)
  const item = data.items[stack.itemId].name
  if (stack.nbtData) {
    const { display, Enchantments } = nbt.simplify(stack.nbtData)
    const name = JSON.parse(display.Name)
    return [item, name.text ?? name, Enchantments[0].id, Enchantments[0].lvl]
  }
  const parts = Object.fromEntries(stack.components.map((/** @type {any} */ part) => [part.type, part.data]))
  const name = nbt.simplify(parts.custom_name)
  const [{ id, level }] = parts.enchantments.enchantments
  const registry = seen.registry_data?.find((registry) => registry.id === 'minecraft:enchantment')
  return [item, name.text ?? name, registry?.entries[id].key ?? `minecraft:${data.enchantments[id].name}`, level]
}

/**
 * @param {Record<string, any[]>} seen
 * @param {string} version
 */
function checkSword(seen, version) {
  const expected = ['diamond_sword', 'Nightfall', 'minecraft:sharpness', 5]
  const [{ entityId, equipments }] = seen.entity_equipment
  assert.deepEqual([entityId, equipments[0].slot], [WALKER, 0])
  assert.deepEqual(describe(equipments[0].item, seen, version), expected)

  const { type, x, y, z } = seen.spawn_entity.find((spawn) => spawn.entityId === SWORD)
  assert.deepEqual([gameData(version).entities[type].name, x, y, z], ['item', 6.5, 64, 8.5])
  const dropped = values(seen.entity_metadata.find((update) => update.entityId === SWORD))
  assert.deepEqual(describe(dropped[8], seen, version), expected)
}

/** @param {Record<string, any[]>} seen */
function checkWalker(seen) {
  let { type, x, z } = seen.spawn_entity.find((spawn) => spawn.entityId === WALKER)
  assert.equal(type, 200)
  for (const { entityId, dX, dY, dZ, yaw, ...full } of seen.moves) {
    // About once a minute a position comes in full.
    if ('x' in full) {
      ;({ x, z } = full)
      continue
    }
    assert.deepEqual([entityId, dY], [WALKER, 0])
    x += dX / 4096
    z += dZ / 4096
    // It faces along its circle. An angle is rounded down to 1/256 turn, which is 0.1 block here.
    const turned = (yaw / 128) * Math.PI
    assert.ok(Math.abs(Math.hypot(x - 8, z - 8) - 4) < 0.001, `${x}, ${z}`)
    assert.ok(Math.hypot(x - 8 - 4 * Math.cos(turned), z - 8 - 4 * Math.sin(turned)) < 0.11, `${x}, ${z} at ${yaw}`)
  }
  const updates = seen.entity_metadata.filter((update) => update.entityId === WALKER)
  const last = Object.assign({ [CRAWLING]: false }, ...updates.map(values))
  assert.deepEqual([last[STANDING], last[SNEAKING], last[CRAWLING]], [false, true, false])
}

/** @param {Record<string, any[]>} seen */
function checkWorkbench(seen) {
  const [{ x, y, z, type, nbtData }] = seen.map_chunk[0].blockEntities
  assert.deepEqual([x, y, z, type], [10, 64, 3, 100])
  const arrays = nbt.simplify(nbtData)
  const [animation, items, tanks] = ['animation', 'items', 'tanks'].map((key) => Buffer.from(arrays[`enderfall_render_${key}`]))
  assert.equal(animation.toString('latin1', 3, 7), 'open')
  const stack = nbt.simplify(nbt.parseUncompressed(items.subarray(11)))
  assert.deepEqual([stack.id, stack.count ?? stack.Count], ['minecraft:iron_ingot', 3])
  assert.deepEqual([tanks.readBigInt64BE(23), tanks.toString('latin1', 33)], [40500n, 'minecraft:water'])
}

test('clients of several versions see the walker, the sword and the workbench', async (t) => {
  const address = await start(t, 'examples/modern-server', `${LOOPBACK}:0`).waitFor('listening on ')
  const port = Number(address.split(':')[1])
  const views = await Promise.all(VERSIONS.map((version) => watch(t, port, version)))
  for (const [index, version] of VERSIONS.entries()) {
    await t.test(version, async () => {
      checkWalker(views[index])
      checkSword(views[index], version)
      checkWorkbench(views[index])
      const status = await protocol.ping({ host: LOOPBACK, port, version })
      assert.deepEqual(status.version, { name: version, protocol: gameData(version).version.version })
    })
  }
})
