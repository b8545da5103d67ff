// The values of texels: how stored bits become what a kernel receives, alone or blended.
#ifndef CUEMU_ISA_TEXEL_H
#define CUEMU_ISA_TEXEL_H

#include "backend-emu/isa/sampler.h"

enum {
  WEIGHT_BITS = 8,
  WHOLE_WEIGHT = 1 << WEIGHT_BITS,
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

Texel texel_load(TexelFormat format, const unsigned char *bytes);
// The border colour, as if it were stored in the texture.
Texel texel_of_border(const Texture *texture);
Texel texel_convert(const Texture *texture, Texel stored);
Texel texels_blend(const Texture *texture, const Taps *taps);

#endif
