// The values of texels: how stored bits become what a kernel receives, alone or blended.
#ifndef CUEMU_ISA_TEXEL_H
#define CUEMU_ISA_TEXEL_H

#include "backend-emu/isa/sampler.h"

enum {
  WEIGHT_BITS = 8,
  WHOLE_WEIGHT = 1 << WEIGHT_BITS,
  GUARD_BITS = 4, // that a blend of floats keeps below those of its largest texel
  MAX_SQUARES = 4,
  MAX_TAPS = 4 * MAX_SQUARES
};

// Stored texels, each channel widened but not converted, and weights that sum to WHOLE_WEIGHT.
// They come in squares: one for each slice of each level.
typedef struct {
  unsigned count, square_count, square_end[MAX_SQUARES];
  Texel stored[MAX_TAPS];
  u32 weight[MAX_TAPS];
} Taps;

typedef struct {
  u32 upper_left, upper_right, lower_left, lower_right;
} Square;

LANE_INLINE u32 share_of(u32 weight, u32 fraction) {
  return (weight * fraction + WHOLE_WEIGHT / 2) >> WEIGHT_BITS;
}

LANE_INLINE Square square_weights(u32 weight, u32 across, u32 down) {
  u32 right = share_of(weight, across), left = weight - right;
  u32 upper_left = share_of(left, WHOLE_WEIGHT - down), lower_right = share_of(right, down);
  return (Square){upper_left, right - lower_right, left - upper_left, lower_right};
}

LANE_INLINE f64 power_of_two(int exponent) { return f64_of_bits((u64)(exponent + 1023) << 52); }

LANE_INLINE s32 largest_of(TexelFormat format) {
  return (format.channel_bytes == 1 ? UINT8_MAX : UINT16_MAX) >> (format.kind == CHANNEL_SIGNED);
}

LANE_INLINE f32 stored_fraction(TexelFormat format, u32 bits) {
  f32 value = (f32)(s32)bits / (f32)largest_of(format);
  return value < -1 ? -1 : value;
}

// Fractions are blended as integers, and the sum is rounded to 16 bits.
LANE_INLINE u32 blended_fraction(TexelFormat format, s32 sum) {
  bool is_signed = format.kind == CHANNEL_SIGNED;
  if (format.channel_bytes == 2)
    sum = (sum + WHOLE_WEIGHT / 2) >> WEIGHT_BITS;
  else
    sum += is_signed ? ((sum >> 4) + (sum >> 12) + 4) >> 3 : (sum + 128) >> 8;
  f32 value = (f32)sum / (is_signed ? INT16_MAX : UINT16_MAX);
  return bits_of_f32(value < -1 ? -1 : value);
}

Texel texel_load(TexelFormat format, const unsigned char *bytes);
// The border colour, as if it were stored in the texture.
Texel texel_of_border(const Texture *texture);
Texel texel_convert(const Texture *texture, Texel stored);
Texel texels_blend(const Texture *texture, const Taps *taps);

#endif
