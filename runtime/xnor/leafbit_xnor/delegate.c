// A TFLite external delegate for leafbit's binary convolutions, and the int8 ones between them.
#include <stdlib.h>
#include <string.h>

#include "chains.h"
#include "operands.h"

#define EXPORT [[gnu::visibility("default")]]

static const char OP_NAME[] = "LeafbitBinaryConv_LoadLeafbitDelegateOrUseInt8File";

typedef struct {
  Delegate delegate;
  const Choice *choice;
  Team *team;  // As large as the first interpreter with threads asks for.
} Shared;

typedef struct {
  Shared *shared;
  int tensors[OPERANDS];  // -1 where absent
  int fed;                // The input of a chain's convolution. -1 in a binary op.
  ConvParams conv;
  Layer *layer;
} Op;

static void find_operands(const Context *context, const Op *op, const Tensor *operands[]) {
  for (int i = 0; i < OPERANDS; i++) operands[i] = tensor_at(context, op->tensors[i]);
}

// `nodes` is one binary convolution, or a chain.
static bool read_op(Context *context, const Ints *nodes, Op *op) {
  Node *first, *last;
  Registration *kind;
  if (context->get_node(context, nodes->data[0], &first, &kind) != OK ||
      context->get_node(context, nodes->data[nodes->size - 1], &last, &kind) != OK ||
      last->inputs->size > OUTPUT || last->outputs->size != 1)
    return false;
  const int *inputs = last->inputs->data;
  memset(op->tensors, -1, sizeof op->tensors);
  op->tensors[OUTPUT] = last->outputs->data[0], op->fed = -1;
  if (kind->builtin_code != CONV)
    return memcpy(op->tensors, inputs, last->inputs->size * sizeof(int));
  op->tensors[IMAGE] = first->inputs->data[0];
  op->fed = inputs[0], op->tensors[WEIGHTS] = inputs[1], op->tensors[BIAS] = inputs[2];
  op->conv = *(const ConvParams *)last->builtin_data;
  return true;
}

static Layer *make_layer(const Context *context, const Op *op, const char **problem) {
  const Tensor *operands[OPERANDS];
  find_operands(context, op, operands);
  if (op->fed < 0) return binary_layer(op->shared->choice->binary, operands, problem);
  *problem = "it takes one image, of the file's size";
  return int8_layer(op->shared->choice->int8, &op->conv, tensor_at(context, op->fed), operands);
}

static void *op_init(Context *context, const char *options, size_t) {
  const DelegateParams *params = (const DelegateParams *)options;
  Op read = {.shared = params->delegate->data};
  Op *op = read_op(context, params->nodes, &read) ? malloc(sizeof *op) : nullptr;
  if (op) *op = read;
  return op;
}

static void op_free(Context *, void *op) {
  if (op) layer_destroy(((Op *)op)->layer);
  free(op);
}

static Status op_prepare(Context *context, Node *node) {
  Op *op = node->user_data;
  const char *problem = "it has the wrong number of inputs or outputs";
  if (op) {
    if (!op->shared->team) op->shared->team = team_create(context->threads);
    layer_destroy(op->layer);
    op->layer = make_layer(context, op, &problem);
    if (op->layer) return OK;
  }
  context->report_error(context, "leafbit cannot run a binary convolution: %s.", problem);
  return FAILED;
}

static Status op_invoke(Context *context, Node *node) {
  Op *op = node->user_data;
  const Tensor *t[OPERANDS];
  find_operands(context, op, t);
  if (!op->layer || !t[IMAGE]->data || !t[OUTPUT]->data || (t[SHORTCUT] && !t[SHORTCUT]->data) ||
      t[OUTPUT]->allocation_type == READ_ONLY)
    return FAILED;
  layer_run(op->layer, t, op->shared->team);
  return OK;
}

static Ints *new_ints(int size) {
  Ints *ints = malloc(sizeof(Ints) + size * sizeof(int));
  if (ints) ints->size = size;
  return ints;
}

static bool is_binary(Context *context, int index) {
  Node *node;
  Registration *op;
  return context->get_node(context, index, &node, &op) == OK && op->builtin_code == CUSTOM_OP &&
         op->custom_name && !strcmp(op->custom_name, OP_NAME);
}

// Whether the kernel suits the chain, and nothing else reads the tensors that it would skip.
static bool can_fuse(Context *context, const Ints *chain, Shared *shared) {
  Op op = {.shared = shared};
  DelegateParams *parts;
  int count;
  const char *problem;
  if (!read_op(context, chain, &op) ||
      context->preview_partitions(context, chain, &parts, &count) != OK || count != 1 ||
      parts->outputs->size != 1)
    return false;
  Layer *trial = make_layer(context, &op, &problem);
  bool suits = trial;
  layer_destroy(trial);
  return suits;
}

// Each convolution becomes a node of its own, so that the runtime plans the memory between them.
static Status claim_nodes(Context *context, Delegate *delegate) {
  const Registration ours = {op_init, op_free, op_prepare, op_invoke, .custom_name = "leafbit",
                             .version = 1};
  Ints *live;
  if (context->get_execution_plan(context, &live) != OK) return FAILED;
  Ints *plan = new_ints(live->size), *claim = new_ints(LONGEST_CHAIN);  // A claim rewrites `live`.
  Status status = plan && claim ? OK : FAILED;
  if (status == OK) memcpy(plan->data, live->data, plan->size * sizeof(int));
  bool fusing = false;  // A file with no binary op is left alone.
  if (((Shared *)delegate->data)->choice->int8)
    for (int i = 0; status == OK && i < plan->size; i++)
      fusing |= is_binary(context, plan->data[i]);
  for (int i = 0; status == OK && i < plan->size; i++) {
    const int *next = plan->data + i;
    bool binary = is_binary(context, *next);
    claim->size = binary ? 1 : fusing ? chain_length(context, next, plan->size - i) : 0;
    memcpy(claim->data, next, claim->size * sizeof(int));
    if (binary || (claim->size && can_fuse(context, claim, delegate->data))) {
      i += claim->size - 1;
      status = context->replace_nodes(context, ours, claim, delegate);
    }
  }
  free(plan);
  free(claim);
  return status;
}

// The name of this CPU's kernel of that rank by speed, or nullptr past the last.
EXPORT const char *leafbit_kernel(int rank) {
  const Choice *choice = choice_at(rank);
  return choice ? choice->name : nullptr;
}

// The one option, `kernel`, forces a slower kernel than the CPU's best.
EXPORT Delegate *tflite_plugin_create_delegate(char **keys, char **values, size_t count,
                                               void (*report)(const char *)) {
  const Choice *choice = choice_at(0);
  for (size_t i = 0; i < count; i++) {
    for (int rank = 1; choice && strcmp(choice->name, values[i]); rank++) choice = choice_at(rank);
    if (strcmp(keys[i], "kernel") || !choice) {
      if (report) report("The only option is kernel, which must name one that this CPU can run.");
      return nullptr;
    }
  }
  Shared *shared = calloc(1, sizeof *shared);
  if (!shared) return nullptr;
  // Without the flag, the runtime prepares the graph first and stops at the unresolved op.
  *shared = (Shared){{shared, claim_nodes, .flags = ALLOW_DYNAMIC_TENSORS}, .choice = choice};
  return &shared->delegate;
}

EXPORT void tflite_plugin_destroy_delegate(Delegate *delegate) {
  Shared *shared = delegate ? delegate->data : nullptr;
  if (shared) team_destroy(shared->team);
  free(shared);
}
