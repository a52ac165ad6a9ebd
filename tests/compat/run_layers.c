// Runs layers with no runtime round them. Each operand on stdin is its type, size in bytes, rank
// and four extents, and then its data; an absent one has size 0. Results go to stdout.
#include <stdio.h>
#include <stdlib.h>

#include "operands.h"

int main() {
  for (;;) {
    int headers[OPERANDS][7];
    Tensor tensors[OPERANDS];
    const Tensor *operands[OPERANDS];
    for (int i = 0; i < OPERANDS; i++) {
      if (!fread(headers[i], sizeof headers[i], 1, stdin)) return 0;
      tensors[i] = (Tensor){headers[i][0], malloc(headers[i][1]), (Ints *)&headers[i][2],
                            .allocation_type = READ_ONLY, .bytes = headers[i][1]};
      operands[i] = fread(tensors[i].data, 1, tensors[i].bytes, stdin) ? &tensors[i] : nullptr;
    }
    const char *problem;
    Layer *layer = binary_layer(choice_at(0)->binary, operands, &problem);
    if (!layer) return fputs(problem, stderr), 1;
    layer_run(layer, operands, nullptr);
    fwrite(tensors[OUTPUT].data, 1, tensors[OUTPUT].bytes, stdout);
  }
}
