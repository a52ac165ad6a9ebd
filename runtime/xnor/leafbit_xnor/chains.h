// Runs of builtin ops that the int8 kernel does as one layer, with XNNPACK's very results.
#pragma once

#include "tflite_abi.h"

enum { LONGEST_CHAIN = 4 };

// How many of `nodes`, from the first on, make a chain, or 0. A chain ends in a convolution.
int chain_length(Context *, const int nodes[], int count);
// nullptr for the index of an absent operand.
const Tensor *tensor_at(const Context *, int index);
