// Makes layers of a file's tensors, which are not trusted.
#pragma once

#include "layer.h"

// Returns nullptr, and says why in `problem`, unless the operands make a valid binary convolution.
Layer *binary_layer(const Kernel *, const Tensor *const operands[], const char **problem);

// A builtin convolution without padding, or nullptr if the int8 kernel does not suit it. The layer
// reads the image. That is its own input, `fed`, or else takes the place of that, which is then
// never written: as the same codes plus 128, or as the input of a 2x2 max pool.
Layer *int8_layer(const Kernel *, const ConvParams *, const Tensor *fed,
                  const Tensor *const operands[]);
