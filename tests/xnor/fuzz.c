// Gives the delegate's layer valid operands with a few random faults. Each tensor has exactly the
// bytes that it claims, so AddressSanitizer sees any access that the checks should have stopped.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "layer.h"

const char *leafbit_kernel(int rank);

static int up_to(int most) { return 1 + rand() % most; }

static int odd(int value) {
  int choices[] = {0, -1, 1, value + 1, value - 1, 2 * value, 1 << 14, 1 << 20,
                   INT32_MAX, INT32_MIN};
  return choices[rand() % 10];
}

int main(void) {
  int usable = 0, ran = 0, refused = 0, count = 0;
  while (KERNELS[count].name) count++;
  while (leafbit_kernel(usable)) usable++;
  for (int trial = 0; trial < 30000; trial++) {
    int h = up_to(6), w = up_to(6), in = up_to(70), out = up_to(70), k = up_to(3), s = up_to(2);
    int oh = (h + k / 2 * 2 - k) / s + 1, ow = (w + k / 2 * 2 - k) / s + 1;
    int format = up_to(2), length = format == 1 ? 10 : 17;
    int settings[] = {format, s, s, k / 2, k / 2, k / 2, k / 2, -255, 255, 0, 9, 9, 0, 4, 0, 0, 9};
    int dims[OPERANDS][5] = {{4, 1, h, w, in}, {1, in}, {4, out, k, k, (in + 31) / 32}, {1, out},
                             {1, out}, {1, length}, {4, 1, oh, ow, out}, {4, 1, oh, ow, out}};
    ElementType types[] = {INT8, INT16, INT32, INT32, FLOAT32, INT32, INT8, INT8};
    int sizes[] = {1, 2, 4, 4, 4, 4, 1, 1};
    Tensor tensors[OPERANDS];
    const Tensor *operands[OPERANDS];
    for (int i = 0; i < OPERANDS; i++) {
      size_t bytes = sizes[i];
      for (int axis = 1; axis <= dims[i][0]; axis++) bytes *= dims[i][axis];
      tensors[i] = (Tensor){types[i], .dims = (Ints *)dims[i], .bytes = bytes,
                            .allocation_type = READ_ONLY};
      operands[i] = i == SHORTCUT && rand() % 2 ? NULL : &tensors[i];
    }
    for (int faults = rand() % 3; faults > 0; faults--) {
      int i = rand() % OPERANDS, axis = up_to(4), setting = rand() % length;
      switch (rand() % 7) {
        case 0: dims[i][axis] = odd(dims[i][axis] % 99); break;
        case 1: dims[i][0] = rand() % 5; break;
        case 2: tensors[i].type = rand() % 12; break;
        case 3: tensors[i].bytes /= 2; break;
        case 4: operands[i] = NULL; break;
        default: settings[setting] = odd(settings[setting] % 99);
      }
    }
    for (int i = 0; i < OPERANDS; i++) tensors[i].data = calloc(1, tensors[i].bytes);
    memcpy(tensors[SETTINGS].data, settings, tensors[SETTINGS].bytes);

    const char *problem;
    Layer *layer = layer_create(&KERNELS[count - up_to(usable)], operands, &problem);
    if (layer) layer_run(layer, operands, NULL);
    ran += !!layer, refused += !layer;
    layer_destroy(layer);
    for (int i = 0; i < OPERANDS; i++) free(tensors[i].data);
  }
  printf("%d %d\n", ran, refused);
}
