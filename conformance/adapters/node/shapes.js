// Conversions between the library's values and the suite's JSON. They rename and respell, and
// check nothing: every verdict is the library's own.

/** @import { Library } from './library.js' */

/**
 * @typedef {object} Shape
 * @property {(value: any, library: Library) => unknown} toJson
 * @property {(json: any, library: Library) => unknown} fromJson
 */

/** @type {Shape} */
export const same = { toJson: (value) => value, fromJson: (json) => json }

/** @type {Shape} */
export const bytes = { toJson: (value) => value.toString('hex'), fromJson: (json) => Buffer.from(json, 'hex') }

/** @type {Shape} */
export const long = { toJson: (value) => String(value), fromJson: (json) => Number(json) }

/** @type {Shape} */
export const uuid = {
  toJson: (value) => value.replaceAll('-', ''),
  fromJson: (json) => json.replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-'),
}

/**
 * A number, or its bits where JSON has no number for it.
 * @param {'f32' | 'f64'} type
 * @returns {Shape}
 */
function floating(type) {
  const isPlain = (/** @type {number} */ value) => Number.isFinite(value) && !Object.is(value, -0)
  return {
    toJson: (value, library) => (isPlain(value) ? value : `0x${library.write(type, value).toString('hex')}`),
    fromJson: (json, library) =>
      typeof json === 'string' ? library.read(type, Buffer.from(json.slice(2), 'hex')) : json,
  }
}

export const float = floating('f32')
export const double = floating('f64')

/**
 * NBT as hex. The library parses it into a tree, so the hex is what it writes for that tree.
 * @type {Shape}
 */
export const nbt = {
  toJson: (value, library) =>
    value === undefined || value.type === 'end' ? null : library.write(library.nbtType, value).toString('hex'),
  fromJson: (json, library) => (json === null ? undefined : library.read(library.nbtType, Buffer.from(json, 'hex'))),
}

/**
 * @param {Shape} shape
 * @returns {Shape}
 */
export function optional(shape) {
  return {
    toJson: (value, library) => (value === undefined ? null : shape.toJson(value, library)),
    fromJson: (json, library) => (json === null ? undefined : shape.fromJson(json, library)),
  }
}

/**
 * @param {Shape} shape
 * @returns {Shape}
 */
export function list(shape) {
  return {
    toJson: (/** @type {unknown[]} */ values, library) => values.map((value) => shape.toJson(value, library)),
    fromJson: (/** @type {unknown[]} */ items, library) => items.map((json) => shape.fromJson(json, library)),
  }
}

/**
 * @param {Record<string, [name: string, shape?: Shape]>} fields the library's name for each JSON key
 * @returns {Shape}
 */
export function record(fields) {
  const entries = Object.entries(fields)
  return {
    toJson: (value, library) =>
      Object.fromEntries(entries.map(([key, [name, shape = same]]) => [key, shape.toJson(value[name], library)])),
    fromJson: (json, library) =>
      Object.fromEntries(entries.map(([key, [name, shape = same]]) => [name, shape.fromJson(json[key], library)])),
  }
}
