// What an IR_TEXTURE operation does, and where its inputs are.
#ifndef CUEMU_IR_TEXTURE_H
#define CUEMU_IR_TEXTURE_H

#include "backend-emu/isa/image.h"

typedef enum {
  TEXTURE_SAMPLE,    // at TEXTURE_DATA, the level
  TEXTURE_GRADIENTS, // from TEXTURE_DATA, two steps of three coordinates
  TEXTURE_FETCH,     // like TEXTURE_SAMPLE, with integers
  TEXTURE_GATHER,
  TEXTURE_QUERY, // at TEXTURE_DATA, the level
  SURFACE_QUERY,
  SURFACE_LOAD,
  SURFACE_STORE, // from TEXTURE_DATA, the elements
} TextureAction;

// Those that an instruction lacks are zero.
enum { TEXTURE_HANDLE, TEXTURE_LAYER, TEXTURE_X, TEXTURE_DATA = TEXTURE_X + 3 };

typedef enum { BOUNDARY_TRAP, BOUNDARY_CLAMP, BOUNDARY_ZERO } Boundary;
#define BOUNDARY_NAMES "trap|clamp|zero"

typedef enum {
  QUERY_WIDTH,
  QUERY_HEIGHT,
  QUERY_DEPTH,
  QUERY_LAYERS,
  QUERY_LEVELS,
} TextureQuery;
#define QUERY_NAMES "width|height|depth|array_size|num_mipmap_levels"

typedef struct {
  TextureAction action;
  Geometry geometry;
  union {
    unsigned channel; // to gather
    TextureQuery query;
    Boundary boundary;
  };
  bool has_level;
  uint8_t size, count; // of a surface access: bytes in an element, and elements
} IrTexture;

#endif
