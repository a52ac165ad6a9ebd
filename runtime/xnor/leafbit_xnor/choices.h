// The compiled kernels, and which of them this CPU can run.
#pragma once

#include "HalideRuntime.h"

typedef halide_buffer_t Buffer;
typedef int Arrange(Buffer *stored, Buffer *weights);
typedef int Pack(Buffer *image, Buffer *thresholds, Buffer *bits);
typedef int Convolve(Buffer *bits, Buffer *origins, Buffer *offsets, Buffer *weights, Buffer *bias,
                     Buffer *scale, Buffer *shortcut, Buffer *mix, int16_t low, int16_t high,
                     int across, Buffer *out);

// One of schedules.py, and what it compiled to.
typedef struct {
  int lane_bytes, element_bytes, spread, channels, counters;
  int most_pixels, usual_pixels;  // In a tile.
  Arrange *arrange;
  Pack *pack;
  Convolve *convolve;
} Kernel;

typedef struct {
  const char *name;
  unsigned needs;
  const Kernel *binary, *int8;  // Without the second, XNNPACK keeps those layers.
} Choice;

// This CPU's choice of that rank by speed, or nullptr past the last.
const Choice *choice_at(int rank);
const Choice *slowest_choice();
