#include "chains.h"

// The photo into the stem, a pool into the layer that widens a stage, and a layer alone.
static const int CHAINS[][LONGEST_CHAIN] = {
    {DEQUANTIZE, QUANTIZE, RESHAPE, CONV}, {MAX_POOL, CONV}, {CONV}};

const Tensor *tensor_at(const Context *context, int index) {
  return (size_t)index < context->tensor_count ? &context->tensors[index] : nullptr;
}

// Whether `node` does to the chain's `image` what `int8_layer` takes for granted.
static bool is_plain(const Context *context, const Node *node, int code, const Tensor *image) {
  const Tensor *result = tensor_at(context, node->outputs->data[0]);
  const PoolParams *pool = node->builtin_data;
  if (!image || !result) return false;
  switch (code) {
    case QUANTIZE:
      return image->type == UINT8 && image->scale == result->scale &&
             image->zero_point - 128L == result->zero_point;
    case MAX_POOL:
      return image->type == INT8 && pool && pool->rows == 2 && pool->columns == 2 &&
             pool->stride_y == 2 && pool->stride_x == 2 && pool->activation == LINEAR;
    case CONV: return node->builtin_data && node->inputs->size == 3;
    default: return true;
  }
}

static int matching(Context *context, const int chain[], const int nodes[], int count) {
  const Tensor *image = nullptr;
  for (int i = 0, last = -1; i < count; i++) {
    Node *node;
    Registration *op;
    if (context->get_node(context, nodes[i], &node, &op) != OK || op->builtin_code != chain[i] ||
        node->inputs->size < 1 || node->outputs->size != 1 || (i && node->inputs->data[0] != last))
      return 0;
    if (!i) image = tensor_at(context, node->inputs->data[0]);
    if (!is_plain(context, node, chain[i], image)) return 0;
    if (chain[i] == CONV) return i + 1;
    last = node->outputs->data[0];
  }
  return 0;
}

int chain_length(Context *context, const int nodes[], int count) {
  int length = 0;
  for (size_t i = 0; !length && i < sizeof CHAINS / sizeof *CHAINS; i++)
    length = matching(context, CHAINS[i], nodes, count);
  return length;
}
