// Starts what cargo has built, and keeps this process to loopback.

import { spawn } from 'node:child_process'
import net from 'node:net'
import { join } from 'node:path'
import { createInterface } from 'node:readline'

/** @import { TestContext } from 'node:test' */

export const LOOPBACK = '127.0.0.1'

// Node's HTTP, TLS and fetch all connect through this method, so no package can call out unnoticed.
const connect = net.Socket.prototype.connect
/** @type {(this: net.Socket, ...parameters: any[]) => net.Socket} */
net.Socket.prototype.connect = function (...parameters) {
  const [first, second] = parameters.flat()
  const host = first.host ?? second
  if (host !== LOOPBACK) {
    process.stderr.write(`refused a connection to ${host}\n`)
    process.exit(1)
  }
  return Reflect.apply(connect, this, parameters)
}

/**
 * Runs a program of the debug build until it or the test ends.
 * @param {TestContext} test
 * @param {string} program
 * @param {string[]} parameters
 */
export function start(test, program, ...parameters) {
  const target = process.env.CARGO_TARGET_DIR ?? join(import.meta.dirname, '../../../target')
  const child = spawn(join(target, 'debug', program), parameters, { stdio: ['ignore', 'pipe', 'inherit'] })
  test.after(() => child.kill())
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]()
  return {
    /**
     * What follows `text` in the next line that holds it.
     * @param {string} text
     */
    async waitFor(text) {
      for (let line; !(line = await lines.next()).done; ) {
        const at = line.value.indexOf(text)
        if (at >= 0) return line.value.slice(at + text.length)
      }
      throw new Error(`${program} ended without saying "${text}"`)
    },

    /** The lines until it ends. */
    async rest() {
      const rest = []
      for await (const line of lines) rest.push(line)
      return rest
    }
  }
}
