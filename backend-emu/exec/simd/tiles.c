// Moves a whole warp's tiles between one object and their registers; ir/matrix.h has the layouts.
// Nothing moves until the bounds have been checked, so any other case can start afresh in
// exec/tiles.c. A tile moves as eight vectors of 16 bytes, which every CPU can shuffle.
#include "backend-emu/exec/simd/simd.h"

enum { LINE_BYTES = LINE_LANES * sizeof(u32) };
enum { LONGEST_PITCH = 1 << 27 }; // a lane's offset within a tile has 32 bits

typedef u32 TileLine __attribute__((vector_size(LINE_BYTES)));
typedef u8 TileLineBytes __attribute__((vector_size(LINE_BYTES)));
typedef u16 LineOfHalves __attribute__((vector_size(LINE_BYTES)));
typedef u64 LineOfPairs __attribute__((vector_size(LINE_BYTES)));

#ifdef __clang__
#define SHUFFLE(Type, x, y, ...)                                                                   \
  (TileLine) __builtin_shufflevector((Type)(x), (Type)(y), __VA_ARGS__)
#else
#define SHUFFLE(Type, x, y, ...)                                                                   \
  (TileLine) __builtin_shuffle((Type)(x), (Type)(y), (Type){__VA_ARGS__})
#endif

// Elements from x and y in turn, out of their lower or their upper halves.
LANE_INLINE TileLine zip(TileLine x, TileLine y, unsigned size, bool upper) {
#define ZIP_2(i, n) (i), (i) + (n), (i) + 1, (i) + 1 + (n)
#define ZIP_4(i, n) ZIP_2(i, n), ZIP_2((i) + 2, n)
#define ZIP_8(i, n) ZIP_4(i, n), ZIP_4((i) + 4, n)
#define ZIP(Type, half)                                                                            \
  (upper ? SHUFFLE(Type, x, y, ZIP_##half(half, 2 * (half)))                                       \
         : SHUFFLE(Type, x, y, ZIP_##half(0, 2 * (half))))
  return size == 1 ? ZIP(TileLineBytes, 8) : size == 2 ? ZIP(LineOfHalves, 4) : ZIP(TileLine, 2);
}

// Each round of zips turns the bits of an element's position left by one, so that in the end those
// of its row are the lowest.
LANE_INLINE void transpose(TileLine lines[TILE_LINES], unsigned size, unsigned rows) {
  const unsigned rounds = first_lane(rows);
  UNROLLED for (unsigned round = 0; round < rounds; round++) {
    TileLine zipped[TILE_LINES];
    UNROLLED for (unsigned i = 0; i < TILE_LINES; i++) {
      zipped[i] = zip(lines[i / 2], lines[TILE_LINES / 2 + i / 2], size, i % 2);
    }
    UNROLLED for (unsigned i = 0; i < TILE_LINES; i++) lines[i] = zipped[i];
  }
}

// Whole vectors, since a load that follows could not take its lanes from separate stores.
LANE_INLINE void write_row(NarrowVector *row, const TileLine lines[TILE_LINES]) {
  UNROLLED for (size_t v = 0; v < WARP_LANES / NARROW_LANES; v++) {
    const TileLine *line = &lines[v * NARROW_LANES / LINE_LANES];
#if defined __AVX2__
#define JOIN(i)                                                                                    \
  _mm256_inserti128_si256(_mm256_castsi128_si256((__m128i)line[i]), (__m128i)line[(i) + 1], 1)
#endif
#if defined __AVX512F__
    row[v] = (NarrowVector)_mm512_inserti64x4(_mm512_castsi256_si512(JOIN(0)), JOIN(2), 1);
#elif defined __AVX2__
    row[v] = (NarrowVector)JOIN(0);
#else
    row[v] = *line;
#endif
  }
}

// A tile's runs in memory: at these offsets, or without them a pitch apart.
typedef struct {
  unsigned char *host;
  const u32 *offsets;
  size_t pitch;
} Runs;

LANE_INLINE unsigned char *run_at(Runs runs, size_t run) {
  return runs.host + (runs.offsets ? runs.offsets[run] : run * runs.pitch);
}

LANE_INLINE TileLine read_line(const unsigned char *at) {
  TileLine line;
  __builtin_memcpy(&line, at, sizeof line);
  return line;
}

LANE_INLINE void write_line(unsigned char *at, TileLine line) {
  __builtin_memcpy(at, &line, sizeof line);
}

// Where a register's runs have their ith 16 bytes. The two registers of transposed sums have the
// even and the odd runs.
LANE_INLINE unsigned char *line_at(Runs runs, TileLayout layout, size_t k, size_t i) {
  size_t per_run = tile_run_bytes(layout) / LINE_BYTES;
  return run_at(runs, i / per_run * layout.registers + k) + i % per_run * LINE_BYTES;
}

LANE_INLINE TileLine two_short_runs(Runs runs, size_t first) {
  u64 low, high;
  __builtin_memcpy(&low, run_at(runs, first), sizeof low);
  __builtin_memcpy(&high, run_at(runs, first + 1), sizeof high);
  return (TileLine)(LineOfPairs){low, high};
}

LANE_INLINE bool has_alternate_words(TileLayout layout) {
  return !layout.transposed && layout.registers == 2;
}

LANE_INLINE void load_register(NarrowVector *row, Runs runs, TileLayout layout, size_t k) {
  TileLine lines[TILE_LINES];
  UNROLLED for (size_t i = 0; i < TILE_LINES; i++) {
    if (has_alternate_words(layout)) {
      TileLine x = read_line(run_at(runs, i)), y = read_line(run_at(runs, i) + LINE_BYTES);
      lines[i] = k ? SHUFFLE(TileLine, x, y, 1, 3, 5, 7) : SHUFFLE(TileLine, x, y, 0, 2, 4, 6);
    } else {
      lines[i] =
          layout.size == 1 ? two_short_runs(runs, 2 * i) : read_line(line_at(runs, layout, k, i));
    }
  }
  if (layout.transposed) transpose(lines, layout.size, tile_runs(layout) / layout.registers);
  write_row(row, lines);
}

// Where stmatrix names a run twice, the lanes' last element decides, and that is in an odd run.
LANE_INLINE void store_register(const TileLine *row, Runs runs, TileLayout layout, size_t k) {
  TileLine lines[TILE_LINES];
  UNROLLED for (size_t i = 0; i < TILE_LINES; i++) lines[i] = row[i];
  if (layout.transposed) transpose(lines, layout.size, TILE_LINES);
  UNROLLED for (size_t n = 0; n < TILE_LINES; n++) {
    size_t i = layout.transposed ? n * 2 % TILE_LINES + n * 2 / TILE_LINES : n;
    write_line(line_at(runs, layout, k, i), lines[i]);
  }
}

LANE_INLINE void store_alternate_words(const TileLine *even, const TileLine *odd, Runs runs) {
  UNROLLED for (size_t i = 0; i < TILE_LINES; i++) {
    write_line(run_at(runs, i), zip(even[i], odd[i], sizeof(u32), false));
    write_line(run_at(runs, i) + LINE_BYTES, zip(even[i], odd[i], sizeof(u32), true));
  }
}

LANE_INLINE void move_tile(Warp *w, const uint32_t *rows, Runs runs, TileLayout layout,
                           bool stores) {
  if (stores && has_alternate_words(layout)) {
    store_alternate_words(row_at(w, rows[0]), row_at(w, rows[1]), runs);
    return;
  }
  UNROLLED for (size_t k = 0; k < layout.registers; k++) {
    if (stores)
      store_register(row_at(w, rows[k]), runs, layout, k);
    else
      load_register(row_at(w, rows[k]), runs, layout, k);
  }
}

// The bits in which any lane differs from the first.
LANE_INLINE NarrowVector differences(const void *row, bool wide) {
  const NarrowVector *vectors = row;
  NarrowVector first = wide ? (NarrowVector)((WideVector){0} + *(const u64 *)row)
                            : (NarrowVector){0} + *(const u32 *)row;
  NarrowVector bits = {0};
  const unsigned count = WARP_LANES / (wide ? WIDE_LANES : NARROW_LANES);
  UNROLLED for (unsigned v = 0; v < count; v++) bits |= vectors[v] ^ first;
  return bits;
}

LANE_INLINE bool is_zero(NarrowVector bits) {
  return lanes_of(narrow_equal(bits, (NarrowVector){0}, 0)) == (1U << NARROW_LANES) - 1;
}

// A fragment of wmma, for which all lanes give the same address and pitch.
LANE_INLINE bool move_fragment(Warp *w, const Step *step, TileLayout layout, bool stores) {
  const IrTiles tiles = step->op->tiles;
  const void *addresses = row_at(w, step->row[TILES_ADDRESS]);
  const u32 *pitches = row_at(w, step->row[TILES_PITCH]);
  bool wide = is_wide(w->kernel, step->op->in[TILES_ADDRESS]);
  NarrowVector disagreement = wide ? differences(addresses, true) : differences(addresses, false);
  if (w->active != ALL_LANES || !is_zero(disagreement | differences(pitches, false))) return false;
  u64 address = get_lane(w, step->row[TILES_ADDRESS], wide, 0) + tiles.offset, pitch = *pitches;
  const Region *region = region_for(w, address);
  unsigned end_down = tiles.first_down + tiles.tiles_down;
  TilePlace end = tile_place(layout, end_down, tiles.tiles_along);
  u64 misaligned = layout.size * (layout.transposed ? 1 : layout.registers) - 1;
  bool overlaps = stores && pitch < end.byte;
  if (!region || (address | pitch) & misaligned || overlaps || pitch > LONGEST_PITCH) return false;
  u64 offset = address - region->base, limit = stores ? region->writable : region->readable;
  if (offset > limit || (end.run - 1) * pitch + end.byte > limit - offset) return false;
  const uint32_t *rows = &step->row[TILES_DATA];
  unsigned char *host = region->host + offset;
  if (!stores && region->kind != REGION_SHARED) {
    TilePlace start = tile_place(layout, tiles.first_down, 0);
    uintptr_t next = (uintptr_t)host + start.byte + distance_moved(w, step, address);
    ROLLED for (unsigned run = start.run; run < end.run; run++) {
      __builtin_prefetch((const void *)(next + run * pitch));
    }
  }
  ROLLED for (unsigned down = tiles.first_down; down < end_down; down++) {
    ROLLED for (unsigned along = 0; along < tiles.tiles_along; along++) {
      TilePlace place = tile_place(layout, down, along);
      move_tile(w, rows, (Runs){host + place.run * pitch + place.byte, NULL, pitch}, layout,
                stores);
      rows += layout.registers;
    }
  }
  return true;
}

// The tiles of ldmatrix or stmatrix, for which each lane gives the address of one run.
LANE_INLINE bool move_runs(Warp *w, const Step *step, TileLayout layout, bool stores) {
  const IrTiles tiles = step->op->tiles;
  const u32 *addresses = row_at(w, step->row[TILES_ADDRESS]);
  const Region *region = region_for(w, SHARED_WINDOW + (u32)(*addresses + tiles.offset));
  if (w->active != ALL_LANES || !region || region->kind != REGION_SHARED ||
      region->size < LINE_BYTES || region->base % LINE_BYTES)
    return false;
  u32 start = (u32)(region->base - tiles.offset), highest = (u32)region->size - LINE_BYTES;
  _Alignas(ROW_ALIGNMENT) u32 offsets[WARP_LANES];
  LaneFlags trouble = {0};
  UNROLLED for (unsigned lane = 0; lane < WARP_LANES; lane += NARROW_LANES) {
    NarrowVector offset = *(const NarrowVector *)&addresses[lane] - start;
    *(NarrowVector *)&offsets[lane] = offset;
    trouble |= narrow_signs(offset | (highest - offset) | -(offset % LINE_BYTES), lane);
  }
  if (lanes_of(trouble) << (WARP_LANES - tiles.tiles_down * TILE_LINES)) return false;
  KEEP_IN_MEMORY(offsets);
  unsigned char *host = region->host;
  ROLLED for (size_t tile = 0; tile < tiles.tiles_down; tile++) {
    move_tile(w, &step->row[TILES_DATA + tile], (Runs){host, &offsets[tile * TILE_LINES], 0},
              layout, stores);
  }
  return true;
}

// X(how, stores, layout: transposed, bytes in an element, registers)
// clang-format off
#define EACH_MOVER(X) \
  X(fragment, 0, 0, 4, 1) X(fragment, 0, 0, 4, 2) X(fragment, 0, 1, 1, 1) \
  X(fragment, 0, 1, 2, 1) X(fragment, 0, 1, 4, 1) X(fragment, 0, 1, 4, 2) \
  X(fragment, 1, 0, 4, 1) X(fragment, 1, 0, 4, 2) X(fragment, 1, 1, 2, 1) X(fragment, 1, 1, 4, 2) \
  X(runs, 0, 0, 4, 1) X(runs, 0, 1, 2, 1) X(runs, 1, 0, 4, 1) X(runs, 1, 1, 2, 1)
// clang-format on

#define DEFINE_MOVER(how, stores, transposed, size, registers)                                     \
  MAY_RACE static const Step *how##_##stores##transposed##size##registers(Warp *w,                 \
                                                                          const Step *step) {      \
    bool moved = move_##how(w, step, (TileLayout){transposed, size, registers}, stores);           \
    return moved ? step + 1 : run_tiles_by_lane(w, step);                                          \
  }
EACH_MOVER(DEFINE_MOVER)

Handler *SIMD_NAME(choose_tile_mover)(const IrOp *op) {
  const bool is_fragment = op->in[TILES_PITCH], is_runs = !is_fragment;
  TileLayout layout = op->tiles.layout;
#define CHOOSE_MOVER(how, stores, crosses, bytes, count)                                           \
  if (is_##how && (op->kind == IR_STORE_TILES) == (stores) && layout.transposed == (crosses) &&    \
      layout.size == (bytes) && layout.registers == (count))                                       \
    return how##_##stores##crosses##bytes##count;
  EACH_MOVER(CHOOSE_MOVER)
  return run_tiles_by_lane;
}
