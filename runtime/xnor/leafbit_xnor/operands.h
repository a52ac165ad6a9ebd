// Makes layers of a file's tensors, which are not trusted.
#pragma once

#include "layer.h"

// Returns nullptr, and says why in `problem`, unless the operands make a valid binary convolution.
Layer *binary_layer(const Kernel *, const Tensor *const operands[], const char **problem);

// A builtin convolution without padding, or nullptr if the int8 kernel does not suit it. Its own
// input, `fed`, is never written: the layer reads the image, which is either the same codes plus
// 128, or the input of a 2x2 max pool.
Layer *int8_layer(const Kernel *, const ConvParams *, const Tensor *fed,
                  const Tensor *const operands[]);
