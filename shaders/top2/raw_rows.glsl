// Reads descriptors as the caller stored them: of any width, at any byte address.

// Whether every row starts on a multiple of 16 bytes, and is as long as the kernel reads.
layout(constant_id = 1) const bool REGULAR = false;

uint loadWord(Address row, uint offset, uint rowBytes) {
  if (offset >= rowBytes) return 0;
  uint skipped = uint(row) & 3, wanted = min(rowBytes - offset, 4);
  WordsIn words = WordsIn(row + offset - skipped);
  uint word = words.at[0] >> (8 * skipped);
  if (skipped + wanted > 4) word |= words.at[1] << (32 - 8 * skipped);
  return word & (~0u >> (32 - 8 * wanted));
}

// A row's 16 bytes number `quad`. Past the row's end they are zeros, which change no distance.
uvec4 loadQuad(Address row, uint quad, uint rowBytes) {
  if (REGULAR) return QuadsIn(row).at[quad];
  uvec4 words;
  [[unroll]] for (uint i = 0; i < 4; i++) words[i] = loadWord(row, 16 * quad + 4 * i, rowBytes);
  return words;
}
