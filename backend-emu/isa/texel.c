#include "backend-emu/isa/texel.h"

#include <math.h>
#include <string.h>

Texel texel_load(TexelFormat format, const unsigned char *bytes) {
  Texel texel = {{0}};
  bool extends = format.kind == CHANNEL_SIGNED;
  for (unsigned c = 0; c < format.channels; c++, bytes += format.channel_bytes) {
    u16 half;
    switch (format.channel_bytes) {
      case 1: texel.channel[c] = extends ? (u32)(s8)*bytes : *bytes; break;
      case 2:
        memcpy(&half, bytes, sizeof half);
        texel.channel[c] = extends ? (u32)(s16)half : half;
        break;
      default: memcpy(&texel.channel[c], bytes, sizeof(u32)); break;
    }
  }
  return texel;
}

static f32 f32_of_half(u32 half) {
  u32 sign = half >> 15 << 31, rest = (half & 0x7fff) << 13;
  if ((half & 0x7c00) == 0x7c00) return f32_of_bits(sign | 0x7f800000 | rest);
  return f32_of_bits(sign | bits_of_f32(f32_of_bits(rest) * 0x1p112F));
}

static u32 largest_of(TexelFormat format) {
  return (1U << (8 * format.channel_bytes - (format.kind == CHANNEL_SIGNED))) - 1;
}

Texel texel_of_border(const Texture *texture) { return texture->border; }

Texel texel_convert(const Texture *texture, Texel stored) {
  TexelFormat format = texture->image.format;
  for (unsigned c = 0; c < format.channels; c++) {
    u32 *bits = &stored.channel[c];
    if (format.normalised)
      *bits = bits_of_f32(fmaxf((f32)(s32)*bits / (f32)largest_of(format), -1));
    else if (format.kind == CHANNEL_FLOAT && format.channel_bytes == 2)
      *bits = bits_of_f32(f32_of_half(*bits));
  }
  return stored;
}

Texel texels_blend(const Texture *texture, const Taps *taps) {
  Texel result = {{0}};
  for (unsigned c = 0; c < texture->image.format.channels; c++) {
    f64 sum = 0;
    for (unsigned i = 0; i < taps->count; i++)
      sum += (f64)f32_of_bits(texel_convert(texture, taps->stored[i]).channel[c]) * taps->weight[i];
    result.channel[c] = bits_of_f32((f32)(sum / WHOLE_WEIGHT));
  }
  return result;
}
