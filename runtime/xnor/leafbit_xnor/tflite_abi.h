// The parts of TFLite's C interface that the delegate touches, in the same binary layout.
// The runtime's wheels ship no headers and export no functions, so tests hold this to each one.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef enum { OK, FAILED } Status;
typedef enum { FLOAT32 = 1, INT32 = 2, UINT8 = 3, INT16 = 7, INT8 = 9 } ElementType;
enum { READ_ONLY = 1 };             // Tensor.allocation_type of a constant
enum { ALLOW_DYNAMIC_TENSORS = 1 };  // Delegate.flags
enum { AFFINE = 1 };                // Tensor.quantization.type
enum { LINEAR, RELU };              // The activation of a convolution or a pool
// Registration.builtin_code
enum { CONV = 3, DEQUANTIZE = 6, MAX_POOL = 17, RESHAPE = 22, CUSTOM_OP = 32, QUANTIZE = 114 };

typedef struct Context Context;
typedef struct Delegate Delegate;

typedef struct {
  int size;
  int data[];
} Ints;

typedef struct {
  int size;
  float data[];
} Floats;

typedef struct {
  ElementType type;
  void *data;
  Ints *dims;
  float scale;
  int32_t zero_point;
  int allocation_type;
  size_t bytes;
  // Mostly unused here, but tensors lie in an array, so their size matters.
  void *allocation, *name, *delegate;
  int buffer_handle;
  bool data_is_stale, is_variable;
  struct {
    int type;
    Floats **scales;  // If AFFINE. They are the first of its parameters.
  } quantization;
  void *sparsity, *dims_signature;
} Tensor;

typedef struct {
  Ints *inputs, *outputs, *intermediates, *temporaries;
  void *user_data, *builtin_data;
} Node;

typedef struct {
  int padding, stride_x, stride_y, activation, dilation_x, dilation_y;
} ConvParams;

typedef struct {
  int padding, stride_x, stride_y, columns, rows, activation;
} PoolParams;

typedef struct {
  void *(*init)(Context *, const char *options, size_t length);
  void (*free)(Context *, void *user_data);
  Status (*prepare)(Context *, Node *);
  Status (*invoke)(Context *, Node *);
  void *profiling_string;
  int32_t builtin_code;
  const char *custom_name;
  int version;
  void *registration_external, *async_kernel;
  uint64_t inplace_operator;
} Registration;

// What a delegated node's `init` receives as its options.
typedef struct {
  Delegate *delegate;
  Ints *nodes, *inputs, *outputs;
} DelegateParams;

struct Context {
  size_t tensor_count;
  Status (*get_execution_plan)(Context *, Ints **);
  Tensor *tensors;
  void *implementation, *resize_tensor;
  void (*report_error)(Context *, const char *format, ...);
  void *add_tensors;
  Status (*get_node)(Context *, int index, Node **, Registration **);
  Status (*replace_nodes)(Context *, Registration, const Ints *nodes, Delegate *);
  int threads;
  void *get_external_context, *set_external_context;
  bool allow_fp16;
  void *profiler, *allocate_persistent, *allocate_for_eval, *request_scratch, *get_scratch;
  void *resize_tensor_explicit;
  Status (*preview_partitions)(Context *, const Ints *nodes, DelegateParams **, int *count);
};

struct Delegate {
  void *data;
  Status (*prepare)(Context *, Delegate *);
  void *copy_from_buffer_handle, *copy_to_buffer_handle, *free_buffer_handle;
  int64_t flags;
  void *opaque_builder;
};
