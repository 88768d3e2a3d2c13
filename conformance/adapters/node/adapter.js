// The npm package minecraft-protocol behind mobwire's adapter protocol.

import { createInterface } from 'node:readline'

import { CODECS } from './codecs.js'
import { Library, Unsupported } from './library.js'

/** @import { Context } from './library.js' */

/**
 * @param {{ op: string, codec?: string, context?: Context, hex: string, value: unknown }} request
 * @returns {object}
 */
function answer({ op, codec = '', context = {}, hex, value }) {
  const known = CODECS.get(codec)
  if (!known) throw new Unsupported('not a packet that this adapter takes to minecraft-protocol')
  const [packet, shape] = known
  const library = Library.for(context)
  switch (op) {
    case 'decode':
      return { value: shape.toJson(library.read(`packet_${packet}`, Buffer.from(hex, 'hex')), library) }
    case 'encode':
      return { hex: library.write(`packet_${packet}`, shape.fromJson(value, library)).toString('hex') }
    default:
      throw new Error(`a codec cannot ${op}`)
  }
}

for await (const line of createInterface({ input: process.stdin, crlfDelay: Infinity })) {
  let reply
  try {
    reply = answer(JSON.parse(line))
  } catch (error) {
    reply = error instanceof Unsupported ? { skip: error.message } : { error: String(error) }
  }
  process.stdout.write(`${JSON.stringify(reply)}\n`)
}
