// One binary convolution: its checks, its memory and its calls into the kernels.
#pragma once

#include "HalideRuntime.h"
#include "team.h"
#include "tflite_abi.h"

typedef halide_buffer_t Buffer;
typedef int Arrange(Buffer *stored, Buffer *weights);
typedef int Pack(Buffer *image, Buffer *thresholds, Buffer *bits);
typedef int Convolve(Buffer *bits, Buffer *origins, Buffer *offsets, Buffer *weights, Buffer *bias,
                     Buffer *scale, Buffer *shortcut, Buffer *mix, float low, float high,
                     Buffer *out);

// A schedule of kernels.py, and what it compiled to.
typedef struct {
  const char *name;
  int lane_bytes, channels, counters, pixels;
  Arrange *arrange;
  Pack *pack;
  Convolve *convolve;
} Kernel;

extern const Kernel KERNELS[];  // Fastest first, up to one that has no name.

// The op's inputs in order, of which the shortcut may be absent, and then its output.
enum { IMAGE, THRESHOLDS, WEIGHTS, BIAS, SCALE, SETTINGS, SHORTCUT, OUTPUT, OPERANDS };

typedef struct Layer Layer;

// Returns NULL, and says why in `problem`, unless the operands make a valid convolution.
Layer *layer_create(const Kernel *, const Tensor *const operands[], const char **problem);
void layer_run(Layer *, const Tensor *const operands[], Team *);
void layer_destroy(Layer *);
