// Seeded randomness, so that a level looks and sounds the same each time.

/**
 * A number from 0 up to 1 that depends only on the two whole numbers.
 * @param {number} a
 * @param {number} b
 */
export function hash(a, b) {
  let bits = Math.imul(a, 0x9e3779b1) ^ Math.imul(b + 0x7f4a7c15, 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 16), 0x7feb352d);
  bits = Math.imul(bits ^ (bits >>> 15), 0x846ca68b);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

/**
 * A source of numbers from 0 up to 1.
 * @param {string} seed
 * @returns {() => number}
 */
export function seeded(seed) {
  let key = 0;
  for (const letter of seed) key = (Math.imul(key, 31) + letter.charCodeAt(0)) | 0;
  let count = 0;
  return () => hash(key, count++);
}
