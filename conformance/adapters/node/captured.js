// Writes the 1.20.1 packets of the npm package minecraft-packets to a folder, as vector files.

import { mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'

import { CODECS } from './codecs.js'
import { Library } from './library.js'

const ORIGIN =
  "Captured from a real 1.20.1 server, in PrismarineJS's minecraft-packets (MIT). The values are as minecraft-protocol reads them."
const PACKAGE = dirname(createRequire(import.meta.url).resolve('minecraft-packets'))
const PACKETS = join(PACKAGE, 'minecraft-packets/data/pc/1.20.1/from-server')

const folder = process.argv[2]
if (!folder) throw new Error('usage: node captured.js FOLDER')
mkdirSync(folder, { recursive: true })

const context = { protocol: 763, direction: 'clientbound' }
const library = Library.for(context)
for (const [codec, [packet, shape]] of CODECS) {
  if (!readdirSync(PACKETS).includes(packet)) continue
  const names = readdirSync(join(PACKETS, packet)).filter((name) => name.endsWith('.raw'))
  const cases = names.map((name) => {
    // Every packet id of this version takes one byte.
    const body = readFileSync(join(PACKETS, packet, name)).subarray(1)
    const value = shape.toJson(library.read(`packet_${packet}`, body), library)
    return { id: `captured-${parseInt(name)}`, hex: body.toString('hex'), result: 'valid', value }
  })
  const file = { codec, origin: ORIGIN, context, decode_only: packet === 'map_chunk', cases }
  writeFileSync(join(folder, `${packet}.json`), JSON.stringify(file))
}
