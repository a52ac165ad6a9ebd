// One convolution: its memory and its calls into the kernels.
#pragma once

#include "choices.h"
#include "team.h"
#include "tflite_abi.h"

// The binary op's inputs in order, of which the shortcut may be absent, and then its output.
enum { IMAGE, THRESHOLDS, WEIGHTS, BIAS, SCALE, SETTINGS, SHORTCUT, OUTPUT, OPERANDS };
enum { PLAIN = 1, MIXED = 2 };  // Its formats.

typedef struct {
  int32_t branch_gain, shortcut_gain, offset, shift, zero_point, floor, ceiling;
} Mix;

typedef struct {
  int32_t format, stride_y, stride_x, top, left, bottom, right, low, high, zero_point;
  Mix mix;  // Only if MIXED.
} Settings;

typedef struct {
  int height, width, inputs, words, rows, columns, outputs, out_height, out_width;
  int padded_height, padded_width;
} Shape;

// A value for each output channel, in the layer's memory. The bias starts as the operand's.
typedef struct {
  uint32_t *bias;
  float *scale;
} Gains;

typedef struct Layer Layer;

static inline int round_up(int value, int step) { return (value + step - 1) / step * step; }

// It trusts its arguments, and returns nullptr if memory runs out. The caller completes `gains`.
Layer *layer_create(const Kernel *, Shape, Settings, const Tensor *const operands[], Gains *gains);
void layer_run(Layer *, const Tensor *const operands[], Team *);
void layer_destroy(Layer *);
