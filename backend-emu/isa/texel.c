// The precisions and roundings here are those seen on an H100.
#include "backend-emu/isa/texel.h"

#include <math.h>
#include <string.h>

enum { LARGEST_HALF = 0x7bff, COLOUR_CHANNELS = 3 };

// A floating-point format: its significant bits, and the exponent of its least normal number, as
// frexp counts.
typedef struct {
  int bits, least_exponent;
  bool flushes;
  u32 nan;
} Precision;

static const Precision single = {24, -125, true, 0x7fffffff}, half = {11, -13, false, 0x7fffe000},
                       decoded_srgb = {8, -6, false, 0};

Texel texel_load(TexelFormat format, const unsigned char *bytes) {
  Texel texel = {{0}};
  bool extends = format.kind == CHANNEL_SIGNED;
  for (unsigned c = 0; c < format.channels; c++, bytes += format.channel_bytes) {
    u16 pair;
    switch (format.channel_bytes) {
      case 1: texel.channel[c] = extends ? (u32)(s8)*bytes : *bytes; break;
      case 2:
        memcpy(&pair, bytes, sizeof pair);
        texel.channel[c] = extends ? (u32)(s16)pair : pair;
        break;
      default: memcpy(&texel.channel[c], bytes, sizeof(u32)); break;
    }
  }
  return texel;
}

static f32 f32_of_half(u32 bits) {
  u32 sign = bits >> 15 << 31, rest = (bits & 0x7fff) << 13;
  if ((bits & 0x7c00) == 0x7c00) return f32_of_bits(sign | 0x7f800000 | rest);
  return f32_of_bits(sign | bits_of_f32(f32_of_bits(rest) * 0x1p112F));
}

// Rounds toward zero.
static u32 half_of_f32(f32 value) {
  u32 sign = bits_of_f32(value) >> 31 << 15, rest = bits_of_f32(fabsf(value) * 0x1p-112F) >> 13;
  if (!isfinite(value)) return sign | (isnan(value) ? 0x7fff : 0x7c00);
  return sign | (rest < LARGEST_HALF ? rest : LARGEST_HALF);
}

static int exponent_in(const Precision *precision, f64 value) {
  int exponent = (int)(bits_of_f64(value) >> 52 & 0x7ff) - 1022;
  return exponent > precision->least_exponent ? exponent : precision->least_exponent;
}

static f64 flushed(const Precision *precision, f64 value) {
  bool is_tiny = fabs(value) < power_of_two(precision->least_exponent - 1);
  return precision->flushes && is_tiny ? copysign(0, value) : value;
}

// Halves round away from zero.
static f32 round_to(const Precision *precision, f64 value) {
  int last_place = exponent_in(precision, value) - precision->bits;
  f64 units = (f64)(s64)(fabs(value) * power_of_two(-last_place) + 0.5);
  return (f32)flushed(precision, copysign(units * power_of_two(last_place), value));
}

static u32 border_channel(TexelFormat format, u32 bits) {
  f32 value = f32_of_bits(bits);
  bool is_signed = format.kind == CHANNEL_SIGNED;
  unsigned spare = 32 - 8U * format.channel_bytes;
  if (format.normalised)
    return (u32)(s32)rintf(fminf(fmaxf(value, is_signed ? -1 : 0), 1) * (f32)largest_of(format));
  if (format.kind == CHANNEL_FLOAT) return spare ? half_of_f32(value) : bits;
  // An integer texture takes the float's lowest bits, not its value.
  return is_signed ? (u32)((s32)(bits << spare) >> spare) : bits << spare >> spare;
}

Texel texel_of_border(const Texture *texture) {
  Texel texel = {{0}};
  for (unsigned c = 0; c < texture->image.format.channels; c++)
    texel.channel[c] = border_channel(texture->image.format, texture->border.channel[c]);
  return texel;
}

static bool is_srgb(const Texture *texture, unsigned channel) {
  return texture->srgb && channel < COLOUR_CHANNELS;
}

static u32 convert_channel(const Texture *texture, unsigned channel, u32 bits) {
  TexelFormat format = texture->image.format;
  if (format.kind == CHANNEL_FLOAT && format.channel_bytes == 2)
    return bits_of_f32(f32_of_half(bits));
  if (!format.normalised) return bits;
  f32 value = stored_fraction(format, bits);
  if (is_srgb(texture, channel))
    value = round_to(&decoded_srgb,
                     value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4));
  return bits_of_f32(value);
}

Texel texel_convert(const Texture *texture, Texel stored) {
  for (unsigned c = 0; c < texture->image.format.channels; c++)
    stored.channel[c] = convert_channel(texture, c, stored.channel[c]);
  return stored;
}

static u32 blend_fractions(TexelFormat format, const Taps *taps, unsigned channel) {
  s32 sum = 0;
  for (unsigned i = 0; i < taps->count; i++)
    sum += (s32)taps->stored[i].channel[channel] * (s32)taps->weight[i];
  return blended_fraction(format, sum);
}

// Within a square, texels are first cut to a few bits more than the largest of them has.
static f64 sum_square(const Precision *precision, const f64 *values, const u32 *weights,
                      unsigned count) {
  f64 largest = 0, sum = -0.0;
  for (unsigned i = 0; i < count; i++)
    largest = fabs(values[i]) > largest ? fabs(values[i]) : largest;
  int last_place = exponent_in(precision, largest) - precision->bits - GUARD_BITS;
  for (unsigned i = 0; i < count; i++) {
    f64 units = values[i] * power_of_two(-last_place);
    sum += (isfinite(units) ? copysign((f64)(s64)units, units) : units) * weights[i];
  }
  return sum * power_of_two(last_place - WEIGHT_BITS);
}

static u32 blend_floats(const Texture *texture, const Taps *taps, unsigned channel) {
  const Precision *precision = texture->image.format.channel_bytes == 4 ? &single : &half;
  f64 values[MAX_TAPS] = {0}, sum = -0.0;
  for (unsigned i = 0; i < taps->count; i++)
    values[i] =
        flushed(precision,
                f32_of_bits(convert_channel(texture, channel, taps->stored[i].channel[channel])));
  for (unsigned square = 0, first = 0; square < taps->square_count;
       first = taps->square_end[square++])
    sum += sum_square(precision, values + first, taps->weight + first,
                      taps->square_end[square] - first);
  if (isnan(sum)) return precision->nan;
  return bits_of_f32(isinf(sum) ? (f32)sum : round_to(precision, sum));
}

Texel texels_blend(const Texture *texture, const Taps *taps) {
  TexelFormat format = texture->image.format;
  Texel result = {{0}};
  for (unsigned c = 0; c < format.channels; c++)
    result.channel[c] = format.normalised && !is_srgb(texture, c) ? blend_fractions(format, taps, c)
                                                                  : blend_floats(texture, taps, c);
  return result;
}
