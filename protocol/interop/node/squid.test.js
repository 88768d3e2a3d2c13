// The example client and the live checks, in the world of a flying-squid server.

import assert from 'node:assert/strict'
import { once } from 'node:events'
import { createRequire } from 'node:module'
import test, { after } from 'node:test'

import { Vec3 } from 'vec3'

import { LOOPBACK, start } from './programs.js'

/** @import { TestContext } from 'node:test' */

// It has no types of its own.
const squid = createRequire(import.meta.url)('flying-squid')

// It leaves timers running, and reads standard input.
after(() => void setImmediate(() => process.exit()))

/**
 * @param {TestContext} t
 * @param {string} version
 */
async function serve(t, version) {
  const server = squid.createMCServer({
    version,
    host: LOOPBACK,
    port: 0,
    'online-mode': false,
    'max-players': 2,
    'max-entities': 10,
    'view-distance': 1,
    'player-list-text': { header: { text: '' }, footer: { text: '' } },
    gameMode: 1,
    difficulty: 1,
    generation: { name: 'superflat', options: { seed: 1 } },
    plugins: {},
    noConsoleOutput: true
  })
  await once(server, 'ready')
  // The tests move the mobs themselves.
  server.stopTickInterval()
  t.after(() => server._server.close())
  return { server, address: `${LOOPBACK}:${server.listeningPort}` }
}

/**
 * Waits for a player. Then three mobs spawn, two of them walk, and one of those goes.
 * @param {any} server
 */
async function perform(server) {
  const [player] = await once(server, 'newPlayer')
  await once(player, 'spawned')
  const mobs = ['pig', 'zombie', 'cow'].map((name, index) => {
    const position = player.position.floored().offset(index, 0, 0.5)
    const type = server.registry.entitiesByName[name]
    // On these versions its own list of mobs lacks them.
    server.registry.mobs[type.id] = type
    return server.spawnMob(type.id, server.overworld, position)
  })
  for (let step = 0; step < 20; step++) {
    for (const mob of mobs.slice(1)) await mob.sendPosition(mob.position.plus(new Vec3(0.3, 0.01, -0.7)), true)
  }
  mobs.pop().destroy()
  return { player, mobs }
}

for (const version of ['1.20.1', '1.21.1', '1.21.4']) {
  test(`the example client tracks the mobs of ${version}`, async (t) => {
    const { server, address } = await serve(t, version)
    const client = start(t, 'examples/modern-client', address)
    const { player, mobs } = await perform(server)
    await client.waitFor('is gone')
    player.kick('Done')

    // The server keeps the position that its deltas add up to.
    const expected = mobs.map((mob) => [`${mob.name} ${mob.id}`, (mob.knownPosition ?? mob.position).toArray()])
    const ends = (await client.rest()).map((line) => line.split(' ends at ')).filter((parts) => parts.length > 1)
    assert.deepEqual(ends.map(([name, position]) => [name, JSON.parse(position)]), expected)
  })
}

test('the live checks pass it', async (t) => {
  const { server, address } = await serve(t, '1.21.4')
  // The kick ends the watch.
  const limits = ['--timeout', '60', '--watch', '3600', '--exclude', '*/keeps-client']
  const checker = start(t, 'mobwire', 'check', 'server', address, '--json', ...limits)
  const { player } = await perform(server)
  player.kick('Done')
  /** @type {{ name: string, status: string }[]} */
  const cases = JSON.parse((await checker.rest()).join('\n')).cases
  assert.deepEqual(cases.filter(({ status }) => status === 'failed'), [])
  assert.equal(cases.find(({ name }) => name.endsWith('/entities/spawned'))?.status, 'passed')
})
