// Tiles of a matrix, one lane at a time, for the moves that simd/tiles.c cannot prove safe. These
// are the accesses that ir/decode_matrix.c spells out for a tool, in the same order, so that faults
// are the same.
#include "backend-emu/exec/handlers.h"

// Where the run that is `run` after a tile's first has the byte `byte` of that tile.
static uint64_t address_in_tile(Warp *w, const Step *step, unsigned lane, unsigned tile,
                                unsigned run, unsigned byte) {
  const IrOp *op = step->op;
  const IrTiles *tiles = &op->tiles;
  uint64_t address = tiles->offset;
  if (op->in[TILES_PITCH]) {
    TilePlace place = tile_place(tiles->layout, tiles->first_down + tile / tiles->tiles_along,
                                 tile % tiles->tiles_along);
    u64 pitch = get_value(w, op->in[TILES_PITCH], lane);
    unsigned part = tiles->layout.transposed ? run % tile_elements_per_lane(tiles->layout) : 0;
    address += get_value(w, op->in[TILES_ADDRESS], lane) + (u32)((run - part) * pitch + byte) +
               (place.run + part) * pitch + place.byte;
  } else {
    unsigned owner = tile * TILE_LINES + run;
    address += byte + (w->active >> owner & 1 ? get_value(w, op->in[TILES_ADDRESS], owner) : 0);
  }
  return tiles->wraps ? wrap_address(w, &(IrAccess){.space = tiles->space}, address) : address;
}

// One access of a lane: all its words of a line, or if the tile is transposed the element `part`.
static bool move_part(Warp *w, const Step *step, unsigned lane, unsigned tile, unsigned part) {
  TileLayout layout = step->op->tiles.layout;
  unsigned line = lane / LINE_LANES, first = lane % LINE_LANES * tile_elements_per_lane(layout);
  uint64_t address = layout.transposed
                         ? address_in_tile(w, step, lane, tile, first + part, line * layout.size)
                         : address_in_tile(w, step, lane, tile, line, first * layout.size);
  unsigned count = layout.transposed ? 1 : layout.registers, bit = part * layout.size * 8;
  unsigned shift = bit % 32;
  const uint32_t *rows = &step->row[TILES_DATA + tile * layout.registers + bit / 32];
  AccessKind kind = step->op->kind == IR_LOAD_TILES ? ACCESS_LOAD : ACCESS_STORE;
  u32 elements[IR_MAX_OUTPUTS] = {0};
  for (unsigned k = 0; kind == ACCESS_STORE && k < count; k++)
    elements[k] = (u32)get_lane(w, rows[k], false, lane) >> shift;
  if (!warp_access(w, step, lane, kind, address, layout.size, count, elements)) return false;
  for (unsigned k = 0; kind == ACCESS_LOAD && k < count; k++)
    set_lane(w, rows[k], false, lane,
             elements[k] << shift | (shift ? get_lane(w, rows[k], false, lane) : 0));
  return true;
}

const Step *run_tiles_by_lane(Warp *w, const Step *step) {
  const IrTiles *tiles = &step->op->tiles;
  unsigned parts = tiles->layout.transposed ? tile_elements_per_lane(tiles->layout) : 1;
  for (unsigned tile = 0; tile < tiles->tiles_down * tiles->tiles_along; tile++)
    for (unsigned part = 0; part < parts; part++)
      FOR_EACH_LANE (lane, w->active)
        if (!move_part(w, step, lane, tile, part)) return NULL;
  return step + 1;
}
