// How the texels behind a texture or surface are encoded and laid out.
//
// Rows follow each other at `pitch`; slices, layers and a cubemap's faces follow each other without
// gaps; and each mipmap level, with all of its layers, follows the one before.
#ifndef CUEMU_ISA_IMAGE_H
#define CUEMU_ISA_IMAGE_H

#include "backend-emu/isa/lane.h"

// GEOMETRY(name, in PTX, axes of one layer, is layered, in messages)
#define GEOMETRIES(GEOMETRY)                                                                       \
  GEOMETRY(1D, "1d", 1, false, "1D")                                                               \
  GEOMETRY(2D, "2d", 2, false, "2D")                                                               \
  GEOMETRY(3D, "3d", 3, false, "3D")                                                               \
  GEOMETRY(LAYERED_1D, "a1d", 1, true, "layered 1D")                                               \
  GEOMETRY(LAYERED_2D, "a2d", 2, true, "layered 2D")                                               \
  GEOMETRY(CUBE, "cube", 2, false, "cubemap")                                                      \
  GEOMETRY(LAYERED_CUBE, "acube", 2, true, "layered cubemap")

typedef enum {
#define GEOMETRY(name, ...) GEOMETRY_##name,
  GEOMETRIES(GEOMETRY)
#undef GEOMETRY
} Geometry;

typedef struct {
  unsigned axes;
  bool is_layered;
  const char *adjective;
} GeometryFacts;

LANE_INLINE const GeometryFacts *geometry_facts(Geometry geometry) {
  static const GeometryFacts facts[] = {
#define GEOMETRY(name, ptx_name, ...) {__VA_ARGS__},
      GEOMETRIES(GEOMETRY)
#undef GEOMETRY
  };
  return &facts[geometry];
}

enum { CUBE_FACES = 6, MAX_CHANNELS = 4 };

LANE_INLINE bool is_cube(Geometry geometry) { return geometry >= GEOMETRY_CUBE; }

typedef enum { CHANNEL_SIGNED, CHANNEL_UNSIGNED, CHANNEL_FLOAT } ChannelKind;

typedef struct {
  ChannelKind kind;
  u8 channels, channel_bytes;
  bool normalised; // integers read as fractions of their largest value
} TexelFormat;

LANE_INLINE unsigned texel_bytes(TexelFormat format) {
  return (unsigned)format.channels * format.channel_bytes;
}

typedef struct {
  Geometry geometry;
  TexelFormat format;
  u32 size[3]; // 1 on an axis that it lacks
  u32 layers;  // each face counts
  u64 address, pitch;
} TexelImage;

LANE_INLINE u64 layer_bytes(const TexelImage *image) {
  return image->pitch * image->size[1] * image->size[2];
}

LANE_INLINE u64 texel_row(const TexelImage *image, u32 y, u32 z, u32 layer) {
  return image->address + layer * layer_bytes(image) + ((u64)z * image->size[1] + y) * image->pitch;
}

LANE_INLINE TexelImage mipmap_level(TexelImage image, unsigned level) {
  while (level--) {
    image.address += layer_bytes(&image) * image.layers;
    for (unsigned axis = 0; axis < 3; axis++)
      image.size[axis] -= image.size[axis] > 1 ? (image.size[axis] + 1) / 2 : 0;
    image.pitch = (u64)image.size[0] * texel_bytes(image.format);
  }
  return image;
}

#endif
