// The common texture reads, for a whole warp at once: points well inside one image, where no
// address mode matters. The bits are those of isa/sampler.c, which serves the other lanes.
#include <math.h>
#include <string.h>

#include "backend-emu/exec/simd/simd.h"
#include "backend-emu/isa/texel.h"

enum { CORNERS = 4, FLOAT_BITS = 24, FLOAT_EXPONENTS = 0xff };

typedef struct {
  _Alignas(ROW_ALIGNMENT) u32 lane[WARP_LANES];
} Row;

typedef struct {
  Row inside; // all ones, or zero
  Row index[3], fraction[3];
} Points;

LANE_INLINE void locate(Points *points, unsigned axis, const u32 *coordinates,
                        const Texture *texture) {
  u32 size = texture->image.size[axis];
  bool blends = texture->blends_texels;
  f64 steps = texture->normalised_coordinates ? normalised_steps(size) : WHOLE_WEIGHT * 2;
  f64 scale = WHOLE_WEIGHT / steps * (texture->normalised_coordinates ? size : 1);
  f32 limit = texture->normalised_coordinates ? 1 : (f32)size;
  f64 shift = blends ? 0.5 - WHOLE_WEIGHT / 2.0 : 0;
  s32 end = (s32)(size - blends) * WHOLE_WEIGHT;
  FOR_ALL_LANES (lane) {
    f32 at = f32_of_bits(coordinates[lane]);
    u32 inside = -(u32)((at >= 0) & (at < limit));
    f64 exact = (f64)(s32)(f32_of_bits(coordinates[lane] & inside) * steps) * scale + shift;
    s32 fixed = (s32)(exact + WHOLE_WEIGHT) - WHOLE_WEIGHT; // so that it rounds down
    points->inside.lane[lane] &= inside & -(u32)((fixed >= 0) & (fixed < end));
    points->index[axis].lane[lane] = (u32)fixed >> WEIGHT_BITS;
    points->fraction[axis].lane[lane] = (u32)fixed % WHOLE_WEIGHT;
  }
}

LANE_INLINE void load_channel(Row *to, const unsigned char *base, const u32 *offsets,
                              TexelFormat format) {
  bool extends = format.kind == CHANNEL_SIGNED;
  if (format.channel_bytes == 4) {
    FOR_ALL_LANES (lane) memcpy(&to->lane[lane], base + offsets[lane], 4);
  } else if (format.channel_bytes == 1) {
    FOR_ALL_LANES (lane) to->lane[lane] = base[offsets[lane]];
  } else {
    FOR_ALL_LANES (lane) {
      u16 pair;
      memcpy(&pair, base + offsets[lane], sizeof pair);
      to->lane[lane] = pair;
    }
  }
  unsigned spare = extends ? 32 - 8U * format.channel_bytes : 0;
  FOR_ALL_LANES (lane) to->lane[lane] = (u32)((s32)(to->lane[lane] << spare) >> spare);
}

LANE_INLINE void weigh(Row weights[CORNERS], const Points *points) {
  FOR_ALL_LANES (lane) {
    Square square = square_weights(WHOLE_WEIGHT, points->fraction[0].lane[lane],
                                   points->fraction[1].lane[lane]);
    weights[0].lane[lane] = square.upper_left;
    weights[1].lane[lane] = square.upper_right;
    weights[2].lane[lane] = square.lower_left;
    weights[3].lane[lane] = square.lower_right;
  }
}

LANE_INLINE void blend_fractions(Row *to, const Row taps[CORNERS], const Row weights[CORNERS],
                                 TexelFormat format) {
  Row sums = {{0}};
  for (unsigned i = 0; i < CORNERS; i++)
    FOR_ALL_LANES (lane) sums.lane[lane] += taps[i].lane[lane] * weights[i].lane[lane];
  FOR_ALL_LANES (lane) to->lane[lane] = blended_fraction(format, (s32)sums.lane[lane]);
}

// Gives up the lanes that meet an infinity or a NaN, or whose result is tiny.
LANE_INLINE void blend_floats(Row *to, Row taps[CORNERS], const Row weights[CORNERS], Row *inside) {
  const u32 sign = 1U << 31;
  Row largest;
  FOR_ALL_LANES (lane) largest.lane[lane] = 1;
  for (unsigned i = 0; i < CORNERS; i++)
    FOR_ALL_LANES (lane) {
      u32 bits = weights[i].lane[lane] ? taps[i].lane[lane] : sign;
      u32 exponent = bits >> (FLOAT_BITS - 1) & FLOAT_EXPONENTS;
      taps[i].lane[lane] = exponent && exponent != FLOAT_EXPONENTS ? bits : bits & sign;
      largest.lane[lane] = exponent > largest.lane[lane] ? exponent : largest.lane[lane];
    }

  f64 sums[WARP_LANES], scales[WARP_LANES];
  FOR_ALL_LANES (lane) {
    sums[lane] = -0.0;
    scales[lane] = power_of_two(126 + FLOAT_BITS + GUARD_BITS - (int)largest.lane[lane]);
  }
  for (unsigned i = 0; i < CORNERS; i++)
    FOR_ALL_LANES (lane) {
      f64 units = f32_of_bits(taps[i].lane[lane]) * scales[lane];
      sums[lane] += copysign((s32)units, units) * (s32)weights[i].lane[lane];
    }
  FOR_ALL_LANES (lane) {
    const u64 half = 1ULL << (52 - FLOAT_BITS);
    f64 sum = sums[lane] / (scales[lane] * WHOLE_WEIGHT);
    to->lane[lane] = bits_of_f32((f32)f64_of_bits((bits_of_f64(sum) + half) & -2 * half));
    inside->lane[lane] &=
        -(u32)((largest.lane[lane] != FLOAT_EXPONENTS) & ((sum == 0) | (fabs(sum) >= 0x1p-126)));
  }
}

LANE_INLINE bool is_common(const IrTexture *access, const Texture *texture, const Region *region) {
  const TexelImage *image = &texture->image;
  TexelFormat format = image->format;
  u64 start = image->address - region->base;
  u64 bytes = layer_bytes(image) - image->pitch + (u64)image->size[0] * texel_bytes(format);
  if (start > region->readable || bytes > region->readable - start || bytes > UINT32_MAX ||
      !image->size[0] || texture->levels != 1 || image->layers != 1 || texture->srgb ||
      (format.kind == CHANNEL_FLOAT && format.channel_bytes != 4))
    return false;
  if (texture->is_buffer) return access->action == TEXTURE_FETCH;
  unsigned axes = geometry_facts(image->geometry)->axes;
  return access->action == TEXTURE_SAMPLE && geometry_facts(access->geometry)->axes == axes &&
         (!texture->blends_texels || (axes == 2 && image->size[0] > 1 && image->size[1] > 1));
}

u32 SIMD_NAME(sample_inside)(Warp *w, const IrOp *op, const Texture *texture,
                             const Region *region) {
  if (!is_common(&op->texture, texture, region)) return 0;
  const TexelImage *image = &texture->image;
  const TexelFormat format = image->format;
  const u64 *handles = row_at(w, row_of(w->kernel, op->in[TEXTURE_HANDLE]));
  u64 handle = handles[first_lane(w->active)];
  u32 step = texel_bytes(format), pitch = (u32)image->pitch, active = w->active;
  u32 strides[] = {step, pitch, pitch * image->size[1]};

  Points points;
  Row offsets = {{0}};
  FOR_ALL_LANES (lane)
    points.inside.lane[lane] = -(u32)((handles[lane] == handle) & !!(active & narrow_bits[lane]));
  for (unsigned axis = 0; axis < geometry_facts(image->geometry)->axes; axis++) {
    const u32 *coordinates = row_at(w, row_of(w->kernel, op->in[TEXTURE_X + axis]));
    u32 size = image->size[axis], stride = strides[axis];
    if (texture->is_buffer)
      FOR_ALL_LANES (lane) {
        points.inside.lane[lane] &= -(u32)(coordinates[lane] < size);
        points.index[axis].lane[lane] = coordinates[lane];
      }
    else
      locate(&points, axis, coordinates, texture);
    FOR_ALL_LANES (lane) offsets.lane[lane] += points.index[axis].lane[lane] * stride;
  }
  FOR_ALL_LANES (lane) offsets.lane[lane] &= points.inside.lane[lane];

  bool blends = texture->blends_texels && !texture->is_buffer;
  Row results[MAX_CHANNELS], weights[CORNERS], taps[CORNERS];
  if (blends) weigh(weights, &points);
  const unsigned char *base = region->host + (image->address - region->base);
  for (unsigned c = 0; c < format.channels; c++, base += format.channel_bytes) {
    if (!blends) {
      load_channel(&results[c], base, offsets.lane, format);
      if (format.normalised)
        FOR_ALL_LANES (lane)
          results[c].lane[lane] = bits_of_f32(stored_fraction(format, results[c].lane[lane]));
      continue;
    }
    for (size_t i = 0; i < CORNERS; i++)
      load_channel(&taps[i], base + i % 2 * step + i / 2 * pitch, offsets.lane, format);
    if (format.normalised)
      blend_fractions(&results[c], taps, weights, format);
    else
      blend_floats(&results[c], taps, weights, &points.inside);
  }

  for (unsigned c = 0; c < MAX_CHANNELS; c++) {
    static const Row zeroes;
    const u32 *from = c < format.channels ? results[c].lane : zeroes.lane;
    u32 *to = row_at(w, row_of(w->kernel, op->out[c]));
    FOR_ALL_LANES (lane)
      to[lane] = (from[lane] & points.inside.lane[lane]) | (to[lane] & ~points.inside.lane[lane]);
  }
  return true_lanes(points.inside.lane);
}
