// Gives the delegate's layer valid operands with a few random faults. Each tensor has exactly the
// bytes that it claims, so AddressSanitizer sees any access that the checks should have stopped.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "operands.h"

static int up_to(int most) { return 1 + rand() % most; }

static int odd(int value) {
  int choices[] = {0, -1, 1, value + 1, value - 1, 2 * value, 1 << 14, 1 << 20,
                   INT32_MAX, INT32_MIN};
  return choices[rand() % 10];
}

typedef struct {
  int dims[OPERANDS][5], settings[17], length;
  ElementType types[OPERANDS];
} Case;

static Case binary_case() {
  int h = up_to(6), w = up_to(6), in = up_to(70), out = up_to(70), k = up_to(3), s = up_to(2);
  int oh = (h + k / 2 * 2 - k) / s + 1, ow = (w + k / 2 * 2 - k) / s + 1;
  int format = up_to(2), length = format == 1 ? 10 : 17;
  return (Case){{{4, 1, h, w, in}, {1, in}, {4, out, k, k, (in + 31) / 32}, {1, out}, {1, out},
                 {1, length}, {4, 1, oh, ow, out}, {4, 1, oh, ow, out}},
                {format, s, s, k / 2, k / 2, k / 2, k / 2, -255, 255, 0, 9, 9, 0, 4, 0, 0, 9},
                length,
                {INT8, INT16, INT32, INT32, FLOAT32, INT32, INT8, INT8}};
}

// The convolution's own input stands in the place of the shortcut, and its options are `settings`.
static Case int8_case() {
  int k = up_to(2), h = k + up_to(4), w = k + up_to(4), out = up_to(70), s = up_to(2);
  int photo = rand() % 2, in = (photo ? 4 / k : 32) * up_to(3);
  int height = photo ? h : 2 * h + up_to(3) - 2, width = photo ? w : 2 * w + up_to(3) - 2;
  return (Case){{{4, 1, height, width, in}, {1, 1}, {4, out, k, k, in}, {1, out}, {1, 1},
                 {1, 6}, {4, 1, h, w, in}, {4, 1, (h - k) / s + 1, (w - k) / s + 1, out}},
                {0, s, s, LINEAR, 1, 1},
                6,
                {photo ? UINT8 : INT8, INT8, INT8, INT32, INT8, INT32, INT8, INT8}};
}

int main() {
  int usable = 0, ran = 0, refused = 0;
  const Choice *choices[8];
  while ((choices[usable] = choice_at(usable))) usable++;
  for (int trial = 0; trial < 30000; trial++) {
    const Choice *choice = choices[rand() % usable];
    bool int8 = choice->int8 && trial % 2 == 0;
    Case c = int8 ? int8_case() : binary_case();
    Floats *scales = calloc(1 + c.dims[BIAS][1], 4);
    scales->size = c.dims[BIAS][1];
    Tensor tensors[OPERANDS];
    const Tensor *operands[OPERANDS];
    for (int i = 0; i < OPERANDS; i++) {
      size_t bytes = c.types[i] == INT8 || c.types[i] == UINT8 ? 1 : c.types[i] == INT16 ? 2 : 4;
      for (int axis = 1; axis <= c.dims[i][0]; axis++) bytes *= c.dims[i][axis];
      tensors[i] = (Tensor){c.types[i], .dims = (Ints *)c.dims[i], .bytes = bytes,
                            .allocation_type = READ_ONLY, .scale = 1,
                            .quantization = {AFFINE, &scales}};
      operands[i] = i == SHORTCUT && !int8 && rand() % 2 ? nullptr : &tensors[i];
    }
    for (int faults = rand() % 3; faults > 0; faults--) {
      int i = rand() % OPERANDS, axis = up_to(4), setting = rand() % c.length;
      switch (rand() % 7) {
        case 0: c.dims[i][axis] = odd(c.dims[i][axis] % 99); break;
        case 1: c.dims[i][0] = rand() % 5; break;
        case 2: tensors[i].type = rand() % 12; break;
        case 3: tensors[i].bytes /= 2; break;
        case 4: operands[i] = nullptr; break;
        default: c.settings[setting] = odd(c.settings[setting] % 99);
      }
    }
    for (int i = 0; i < OPERANDS; i++) tensors[i].data = calloc(1, tensors[i].bytes);
    memcpy(tensors[SETTINGS].data, c.settings, tensors[SETTINGS].bytes);

    const char *problem;
    const Tensor *fed = operands[SHORTCUT];
    if (int8) operands[SHORTCUT] = operands[THRESHOLDS] = nullptr;
    if (int8 && trial % 8 == 0) operands[IMAGE] = fed;  // a convolution alone
    Layer *layer = int8 ? int8_layer(choice->int8, (ConvParams *)c.settings, fed, operands)
                        : binary_layer(choice->binary, operands, &problem);
    if (layer) layer_run(layer, operands, nullptr);
    ran += !!layer, refused += !layer;
    layer_destroy(layer);
    for (int i = 0; i < OPERANDS; i++) free(tensors[i].data);
    free(scales);
  }
  printf("%d %d\n", ran, refused);
}
