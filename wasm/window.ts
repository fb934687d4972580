// The memory of text.wasm. Its first page is the window, which JavaScript writes into.

/** A little room after the window, for padding and for working. Constants follow it, from 0x10400. */
export const SPARE: usize = 0x10000;
/** The automaton's rows, to the end of the memory. */
export const ROWS: usize = 0x10800;
