#include "operands.h"

#include <stdlib.h>
#include <string.h>

// These keep every index that the kernels compute within 32 bits.
enum { MAX_EXTENT = 1 << 14, MAX_BYTES = 1 << 28 };

#define REQUIRE(condition, problem) \
  if (!(condition)) return problem

static bool within(int64_t value, int64_t low, int64_t high) {
  return low <= value && value <= high;
}

static bool is(const Tensor *tensor, ElementType type, int rank) {
  if (!tensor || tensor->type != type || !tensor->dims || tensor->dims->size != rank) return false;
  int64_t elements = 1;
  for (int axis = 0; axis < rank; axis++) {
    if (!within(tensor->dims->data[axis], 1, MAX_EXTENT)) return false;
    elements *= tensor->dims->data[axis];
  }
  int size = type == INT8 || type == UINT8 ? 1 : type == INT16 ? 2 : 4;
  return elements * size <= MAX_BYTES && tensor->bytes >= (uint64_t)elements * size;
}

static bool is_constant(const Tensor *tensor, ElementType type, int rank) {
  return is(tensor, type, rank) && tensor->allocation_type == READ_ONLY && tensor->data;
}

static bool is_vector(const Tensor *tensor, ElementType type, int length) {
  return is_constant(tensor, type, 1) && tensor->dims->data[0] == length;
}

static bool is_result(const Tensor *tensor, const Shape *s) {
  int expected[] = {1, s->out_height, s->out_width, s->outputs};
  return is(tensor, INT8, 4) && !memcmp(tensor->dims->data, expected, sizeof expected);
}

// Whether its sum stays within 32 bits, and its result within 8.
static bool is_safe(const Mix *m) {
  return within(m->branch_gain, 0, 1 << 21) && within(m->shortcut_gain, 0, 1 << 21) &&
         within(m->offset, -(1 << 30), 1 << 30) && within(m->shift, 0, 30) &&
         within(m->zero_point, -128, 127) && within(m->floor, -128, m->ceiling) && m->ceiling < 128;
}

static Shape shape_of(const Tensor *image, const Tensor *weights) {
  const int *i = image->dims->data, *w = weights->dims->data;
  return (Shape){.height = i[1], .width = i[2], .inputs = i[3], .outputs = w[0], .rows = w[1],
                 .columns = w[2], .words = w[3]};
}

static const char *check_window(const Tensor *const t[], const Settings *o, Shape *s) {
  REQUIRE(within(o->stride_y, 1, MAX_EXTENT) && within(o->stride_x, 1, MAX_EXTENT), "bad stride");
  REQUIRE(within(o->zero_point, -128, 127), "bad zero point");
  s->padded_height = o->top + s->height + o->bottom;
  s->padded_width = o->left + s->width + o->right;
  REQUIRE(s->padded_height >= s->rows && s->padded_width >= s->columns, "its image is too small");
  REQUIRE((int64_t)s->padded_height * s->padded_width * s->words <= MAX_BYTES / 4 &&
              (int64_t)s->rows * s->columns * s->words <= MAX_TAPS / 4,
          "it is too large");
  s->out_height = (s->padded_height - s->rows) / o->stride_y + 1;
  s->out_width = (s->padded_width - s->columns) / o->stride_x + 1;
  REQUIRE(is_result(t[OUTPUT], s), "its output has the wrong shape or type");
  REQUIRE(!t[SHORTCUT] || is_result(t[SHORTCUT], s), "its shortcut does not match its output");
  return nullptr;
}

static const char *check_binary(const Tensor *const t[], Settings *o, Shape *s) {
  REQUIRE(is_constant(t[SETTINGS], INT32, 1), "its settings are not an int32 vector");
  memcpy(&o->format, t[SETTINGS]->data, sizeof o->format);
  REQUIRE(within(o->format, PLAIN, MIXED), "its format is unknown; upgrade leafbit");
  size_t bytes = o->format == MIXED ? sizeof *o : offsetof(Settings, mix);
  REQUIRE(is_vector(t[SETTINGS], INT32, bytes / 4), "it has the wrong number of settings");
  memcpy(o, t[SETTINGS]->data, bytes);
  REQUIRE(is_safe(&o->mix), "bad mix");
  REQUIRE(within(o->low, -255, o->high) && o->high <= 255, "bad limits");

  REQUIRE(is(t[IMAGE], INT8, 4) && t[IMAGE]->dims->data[0] == 1, "it takes one int8 image");
  REQUIRE(is_constant(t[WEIGHTS], INT32, 4), "its weights are not packed words");
  *s = shape_of(t[IMAGE], t[WEIGHTS]);
  REQUIRE(s->words * WORD == round_up(s->inputs, WORD), "its weights do not fit its input");
  REQUIRE(is_vector(t[THRESHOLDS], INT16, s->inputs), "it needs a threshold for each input");
  REQUIRE(is_vector(t[BIAS], INT32, s->outputs) && is_vector(t[SCALE], FLOAT32, s->outputs),
          "it needs a bias and a scale for each output");
  REQUIRE(within(o->top, 0, MAX_EXTENT) && within(o->bottom, 0, MAX_EXTENT) &&
              within(o->left, 0, MAX_EXTENT) && within(o->right, 0, MAX_EXTENT),
          "bad padding");
  return check_window(t, o, s);
}

// Whether each scaled sum is well within an int32, as `nearest` in x86.py needs.
static bool is_moderate(const Tensor *const t[], const Shape *s) {
  for (int c = 0; c < s->outputs; c++) {
    int32_t bias;
    float scale;
    memcpy(&bias, (const char *)t[BIAS]->data + 4 * c, 4);
    memcpy(&scale, (const char *)t[SCALE]->data + 4 * c, 4);
    double reach = llabs(bias) + 255.0 * s->rows * s->columns * s->inputs;
    if (!(reach * __builtin_fabs(scale) < 1 << 30)) return false;
  }
  return true;
}

Layer *binary_layer(const Kernel *kernel, const Tensor *const t[], const char **problem) {
  Settings o = {};
  Shape s;
  Gains gains;
  if ((*problem = check_binary(t, &o, &s))) return nullptr;
  if (!is_moderate(t, &s)) kernel = slowest_choice()->binary;  // It rounds any float.
  Layer *layer = layer_create(kernel, s, o, t, &gains);
  if (!layer) return *problem = "memory ran out", nullptr;
  memcpy(gains.scale, t[SCALE]->data, 4 * s.outputs);
  for (int c = 0; c < s.outputs; c++) gains.bias[c] += 255u * s.rows * s.columns * s.inputs;
  return layer;
}

// Whether `image` gives the input of `s`, pooled or as it is, in the runs that the kernels read.
static bool is_source(const Tensor *image, bool as_it_is, const Shape *s) {
  if (s->columns * s->inputs % 4) return false;
  if (is(image, UINT8, 4)) return image->bytes == (size_t)s->height * s->width * s->inputs;
  if (!is(image, INT8, 4)) return false;
  const int *i = image->dims->data;
  return as_it_is || (i[0] == 1 && within(i[1] - 2 * s->height, -1, 1) &&
                      within(i[2] - 2 * s->width, -1, 1) && i[3] == s->inputs && i[3] % WORD == 0);
}

Layer *int8_layer(const Kernel *kernel, const ConvParams *conv, const Tensor *fed,
                  const Tensor *const t[]) {
  if (!is(fed, INT8, 4) || fed->dims->data[0] != 1 || !is_constant(t[WEIGHTS], INT8, 4) ||
      !t[OUTPUT] || t[WEIGHTS]->quantization.type != AFFINE)
    return nullptr;
  const Floats *scales = *t[WEIGHTS]->quantization.scales;
  Shape s = shape_of(fed, t[WEIGHTS]);
  Settings o = {PLAIN, conv->stride_y, conv->stride_x, .zero_point = t[OUTPUT]->zero_point};
  if (s.words != s.inputs || !is_source(t[IMAGE], t[IMAGE] == fed, &s) ||
      scales->size != s.outputs || !is_vector(t[BIAS], INT32, s.outputs) ||
      conv->dilation_x != 1 || conv->dilation_y != 1 || !within(conv->activation, LINEAR, RELU))
    return nullptr;
  s.words = round_up(s.inputs, 4) / 4;
  // With SAME padding, the output has this shape only if the padding comes to nothing.
  if (check_window(t, &o, &s)) return nullptr;
  o.low = conv->activation == RELU ? 0 : -255, o.high = 255;

  Gains gains;
  Layer *layer = layer_create(kernel, s, o, t, &gains);
  const int8_t *weight = t[WEIGHTS]->data;
  for (int c = 0; layer && c < s.outputs; c++) {
    gains.scale[c] = fed->scale * scales->data[c] / t[OUTPUT]->scale;  // In XNNPACK's order.
    // A larger one could take a sum beyond what `nearest` in x86.py rounds.
    if (!(__builtin_fabs(gains.scale[c]) < 1)) return layer_destroy(layer), nullptr;
    for (int i = 0; i < s.rows * s.columns * s.inputs; i++)
      gains.bias[c] -= (128u + fed->zero_point) * *weight++;
  }
  return layer;
}
