// What one access of a warp costs: the sectors that global memory moves, or the turns that the
// banks of shared memory take. The counts are the recorder's; this draws the reason for them.
"use strict";

const SECTOR_BYTES = 32, BANK_COUNT = 32, BANK_BYTES = 4;

const SPACE_NOTES = {
  global:
      "Global memory moves whole sectors of 32 bytes. Each box is one, filled where it is used.",
  shared: "Shared memory has 32 banks, and each serves one word of 4 bytes a turn.",
};

const addressesOf = (access) =>
    lanesOf(access.lanes)
        .map((lane) => ({lane, address: access.buffer.start + access.offsets[lane]}));

function sectorsNode(access) {
  const sectors = new Map(), slot = Math.min(access.size, BANK_BYTES);
  for (const {address} of addressesOf(access)) {
    const sector = Math.floor(address / SECTOR_BYTES);
    if (!sectors.has(sector)) sectors.set(sector, new Set());
    for (let byte = 0; byte < access.size; byte += slot)
      sectors.get(sector).add(Math.floor((address + byte - sector * SECTOR_BYTES) / slot));
  }
  const sorted = [...sectors.keys()].sort((a, b) => a - b);
  const verdict =
      access.taken > access.needed
          ? make("strong",
                 `, where ${access.needed} would do if the threads' elements lay side by side.`)
          : ", the fewest possible.";
  return [
    make("p", "This takes ", make("b", counted(access.taken, "sector")), verdict),
    make(
        "div.sectors",
        sorted.map((sector,
                    i) => [i > 0 && sorted[i - 1] + 1 < sector && make("span.gap", "…"),
                           make("span.sector",
                                sequence(SECTOR_BYTES / slot)
                                    .map((at) => make(sectors.get(sector).has(at) ? "i.on" : "i"))),
  ])),
  ];
}

function banksNode(access) {
  const banks = sequence(BANK_COUNT).map(() => new Set());
  for (const {address} of addressesOf(access)) {
    for (let byte = 0; byte < access.size; byte += BANK_BYTES) {
      const word = Math.floor((address + byte) / BANK_BYTES);
      banks[(word % BANK_COUNT + BANK_COUNT) % BANK_COUNT].add(word);
    }
  }
  const verdict = access.taken > access.needed
                      ? make("strong", `, where ${access.needed} would do: a bank conflict.`)
                      : ": no bank conflict.";
  const look = (words) => (words > access.needed ? ".conflict" : words ? ".used" : "");
  return [
    make("p", "This takes ", make("b", counted(access.taken, "turn")), verdict),
    make("div.banks", make("span.index", "words"),
         banks.map(({size}) => make(`i.cell${look(size)}`, size > 0 && `${size}`)),
         make("span.index", "bank"), banks.map((_, bank) => make("span.index", `${bank}`))),
  ];
}

function trafficNode(access) {
  const {buffer, kind} = access, elements = new Set();
  access.forEach((element) => elements.add(element - buffer.origin));
  const which = buffer.lengths.length > 1 || buffer.isScalar
                    ? `${counted(elements.size, "element")} of ${buffer.name}`
                    : `${buffer.name}[${spansText(spansOf([...elements].sort((a, b) => a - b)))}]`;
  return make(
      "div.traffic", make("h4", touchMark(kind), `The warp ${kind.does} `, make("code", which)),
      buffer.isShared ? banksNode(access) : buffer.space === "global" && sectorsNode(access));
}

function trafficNotes(accesses) {
  const spaces = new Set(accesses.map(({buffer}) => buffer.space));
  return [...spaces].map((space) =>
                             SPACE_NOTES[space] && make("p", make("small", SPACE_NOTES[space])));
}
