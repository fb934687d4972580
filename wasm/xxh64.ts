// XXH64, as its specification by Yann Collet defines it.

const PRIME_1: u64 = (u64(0x9e3779b1) << 32) | u64(0x85ebca87);
const PRIME_2: u64 = (u64(0xc2b2ae3d) << 32) | u64(0x27d4eb4f);
const PRIME_3: u64 = (u64(0x165667b1) << 32) | u64(0x9e3779f9);
const PRIME_4: u64 = (u64(0x85ebca77) << 32) | u64(0xc2b2ae63);
const PRIME_5: u64 = (u64(0x27d4eb2f) << 32) | u64(0x165667c5);

function round(sum: u64, lane: u64): u64 {
  return rotl(sum + lane * PRIME_2, 31) * PRIME_1;
}

function merge(sum: u64, other: u64): u64 {
  return (sum ^ round(0, other)) * PRIME_1 + PRIME_4;
}

/** Of the first bytes of the window. */
export function xxh64(length: usize, seed: u64): u64 {
  let at: usize = 0;
  let sum = seed + PRIME_5;
  if (length >= 32) {
    let a = seed + PRIME_1 + PRIME_2;
    let b = seed + PRIME_2;
    let c = seed;
    let d = seed - PRIME_1;
    for (; at + 32 <= length; at += 32) {
      a = inline.always(round(a, load<u64>(at)));
      b = inline.always(round(b, load<u64>(at, 8)));
      c = inline.always(round(c, load<u64>(at, 16)));
      d = inline.always(round(d, load<u64>(at, 24)));
    }
    sum = merge(merge(merge(merge(rotl(a, 1) + rotl(b, 7) + rotl(c, 12) + rotl(d, 18), a), b), c), d);
  }
  sum += length;
  for (; at + 8 <= length; at += 8) sum = rotl(sum ^ round(0, load<u64>(at)), 27) * PRIME_1 + PRIME_4;
  for (; at + 4 <= length; at += 4) sum = rotl(sum ^ (u64(load<u32>(at)) * PRIME_1), 23) * PRIME_2 + PRIME_3;
  for (; at < length; at++) sum = rotl(sum ^ (u64(load<u8>(at)) * PRIME_5), 11) * PRIME_1;
  sum = (sum ^ (sum >> 33)) * PRIME_2;
  sum = (sum ^ (sum >> 29)) * PRIME_3;
  return sum ^ (sum >> 32);
}
