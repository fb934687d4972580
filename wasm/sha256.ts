// SHA-256, as FIPS 180-4 defines it.

import { SPARE } from './window';

const START: usize = memory.data<u32>([
  0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
]);
const ROUNDS: usize = memory.data<u32>([
  0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5, 0xd807aa98,
  0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174, 0xe49b69c1, 0xefbe4786,
  0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da, 0x983e5152, 0xa831c66d, 0xb00327c8,
  0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967, 0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13,
  0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85, 0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819,
  0xd6990624, 0xf40e3585, 0x106aa070, 0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a,
  0x5b9cca4f, 0x682e6ff3, 0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7,
  0xc67178f2,
]);
const SUMS: usize = SPARE + 128;
const SCHEDULE: usize = SUMS + 32;

function addTo(sum: usize, value: u32): void {
  store<u32>(sum * 4, load<u32>(sum * 4, SUMS) + value, SUMS);
}

function compress(block: usize): void {
  let a = load<u32>(SUMS);
  let b = load<u32>(SUMS + 4);
  let c = load<u32>(SUMS + 8);
  let d = load<u32>(SUMS + 12);
  let e = load<u32>(SUMS + 16);
  let f = load<u32>(SUMS + 20);
  let g = load<u32>(SUMS + 24);
  let h = load<u32>(SUMS + 28);
  for (let at: usize = 0; at < 256; at += 4) {
    let word: u32;
    if (at < 64) word = inline.always(bswap<u32>(load<u32>(block + at)));
    else {
      const early = load<u32>(at, SCHEDULE - 60);
      const late = load<u32>(at, SCHEDULE - 8);
      word = load<u32>(at, SCHEDULE - 64) + load<u32>(at, SCHEDULE - 28);
      word += (rotr(early, 7) ^ rotr(early, 18) ^ (early >> 3)) + (rotr(late, 17) ^ rotr(late, 19) ^ (late >> 10));
    }
    store<u32>(at, word, SCHEDULE);
    const first = h + (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25)) + (g ^ (e & (f ^ g))) + load<u32>(at, ROUNDS) + word;
    const second = (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22)) + ((a & b) | (c & (a | b)));
    h = g;
    g = f;
    f = e;
    e = d + first;
    d = c;
    c = b;
    b = a;
    a = first + second;
  }
  addTo(0, a);
  addTo(1, b);
  addTo(2, c);
  addTo(3, d);
  addTo(4, e);
  addTo(5, f);
  addTo(6, g);
  addTo(7, h);
}

/** Hashes the first bytes of the window, and puts the digest's 32 bytes in their place. */
export function sha256(length: usize): void {
  const padded = (length + 72) & ~63;
  memory.fill(length, 0, padded - length);
  store<u8>(length, 0x80);
  store<u32>(padded - 4, bswap<u32>(u32(length) * 8));
  memory.copy(SUMS, START, 32);
  for (let block: usize = 0; block < padded; block += 64) compress(block);
  for (let at: usize = 0; at < 32; at += 4) store<u32>(at, bswap<u32>(load<u32>(at, SUMS)));
}
