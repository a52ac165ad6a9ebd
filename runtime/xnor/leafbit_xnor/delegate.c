// A TFLite external delegate that claims leafbit's binary convolutions and leaves all else alone.
#include <stdlib.h>
#include <string.h>

#include "layer.h"

#define EXPORT __attribute__((visibility("default")))

static const char OP_NAME[] = "LeafbitBinaryConv_LoadLeafbitDelegateOrUseInt8File";

#ifdef __x86_64__
#include <cpuid.h>
static bool all(unsigned flags, unsigned wanted) { return (flags & wanted) == wanted; }
#endif

static const Kernel *fastest_kernel(void) {
#ifdef __x86_64__
  // CPUID is read here, as __builtin_cpu_supports needs a runtime that cross builds lack.
  unsigned a, b, c, d, saved;
  __cpuid(1, a, b, c, d);
  if (!all(c, bit_OSXSAVE | bit_AVX | bit_FMA | bit_F16C)) return KERNELS + 2;
  __asm__("xgetbv" : "=a"(saved) : "c"(0) : "edx");  // The registers that the system preserves.
  __cpuid_count(7, 0, a, b, c, d);
  if (!all(saved, 0x06) || !all(b, bit_AVX2 | bit_BMI | bit_BMI2)) return KERNELS + 2;
  if (!all(saved, 0xe6) ||
      !all(b, bit_AVX512F | bit_AVX512DQ | bit_AVX512BW | bit_AVX512VL | bit_AVX512IFMA) ||
      !all(c, bit_AVX512VPOPCNTDQ | bit_AVX512BITALG | bit_AVX512VBMI | bit_AVX512VBMI2 |
                  bit_AVX512VNNI | bit_GFNI))
    return KERNELS + 1;
#endif
  return KERNELS;
}

typedef struct {
  Delegate delegate;
  const Kernel *kernel;
  Team *team;  // As large as the first interpreter with threads asks for.
} Shared;

typedef struct {
  Shared *shared;
  int tensors[OPERANDS];  // -1 where absent
  Layer *layer;
} Op;

static void find_operands(const Context *context, const Op *op, const Tensor *operands[]) {
  for (int i = 0; i < OPERANDS; i++)
    operands[i] = (size_t)op->tensors[i] < context->tensor_count
                      ? &context->tensors[op->tensors[i]]
                      : NULL;
}

static void *op_init(Context *context, const char *options, size_t length) {
  (void)length;
  const DelegateParams *params = (const DelegateParams *)options;
  Node *node;
  Registration *registration;
  if (context->get_node(context, params->nodes->data[0], &node, &registration) != OK) return NULL;
  if (node->inputs->size > OUTPUT || node->outputs->size != 1) return NULL;
  Op *op = calloc(1, sizeof *op);
  if (!op) return NULL;
  op->shared = params->delegate->data;
  for (int i = 0; i < OUTPUT; i++)
    op->tensors[i] = i < node->inputs->size ? node->inputs->data[i] : -1;
  op->tensors[OUTPUT] = node->outputs->data[0];
  return op;
}

static void op_free(Context *context, void *op) {
  (void)context;
  if (op) layer_destroy(((Op *)op)->layer);
  free(op);
}

static Status op_prepare(Context *context, Node *node) {
  Op *op = node->user_data;
  const char *problem = "it has the wrong number of inputs or outputs";
  if (op) {
    const Tensor *operands[OPERANDS];
    find_operands(context, op, operands);
    if (!op->shared->team) op->shared->team = team_create(context->threads);
    layer_destroy(op->layer);
    op->layer = layer_create(op->shared->kernel, operands, &problem);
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

// Each convolution becomes a node of its own, so that the runtime plans the memory between them.
static Status claim_nodes(Context *context, Delegate *delegate) {
  const Registration ours = {op_init, op_free, op_prepare, op_invoke, .custom_name = "leafbit",
                             .version = 1};
  Ints *live;
  if (context->get_execution_plan(context, &live) != OK) return FAILED;
  Ints *plan = new_ints(live->size), *one = new_ints(1);  // Claiming a node rewrites `live`.
  Status status = plan && one ? OK : FAILED;
  if (status == OK) memcpy(plan->data, live->data, plan->size * sizeof(int));
  for (int i = 0; status == OK && i < plan->size; i++) {
    Node *node;
    Registration *op;
    one->data[0] = plan->data[i];
    status = context->get_node(context, plan->data[i], &node, &op);
    if (status == OK && op->builtin_code == CUSTOM_OP && op->custom_name &&
        !strcmp(op->custom_name, OP_NAME))
      status = context->replace_nodes(context, ours, one, delegate);
  }
  free(plan);
  free(one);
  return status;
}

// The name of this CPU's kernel of that rank by speed, or NULL past the last.
EXPORT const char *leafbit_kernel(int rank) {
  const Kernel *kernel = fastest_kernel();
  while (kernel->name && rank-- > 0) kernel++;
  return kernel->name;
}

// The one option, `kernel`, forces a slower kernel than the CPU's best.
EXPORT Delegate *tflite_plugin_create_delegate(char **keys, char **values, size_t count,
                                               void (*report)(const char *)) {
  const Kernel *kernel = fastest_kernel();
  for (size_t i = 0; i < count; i++) {
    while (kernel->name && strcmp(kernel->name, values[i])) kernel++;
    if (strcmp(keys[i], "kernel") || !kernel->name) {
      if (report) report("The only option is kernel, which must name one that this CPU can run.");
      return NULL;
    }
  }
  Shared *shared = calloc(1, sizeof *shared);
  if (!shared) return NULL;
  // Without the flag, the runtime prepares the graph first and stops at the unresolved op.
  *shared = (Shared){{shared, claim_nodes, .flags = ALLOW_DYNAMIC_TENSORS}, .kernel = kernel};
  return &shared->delegate;
}

EXPORT void tflite_plugin_destroy_delegate(Delegate *delegate) {
  Shared *shared = delegate ? delegate->data : NULL;
  if (shared) team_destroy(shared->team);
  free(shared);
}
