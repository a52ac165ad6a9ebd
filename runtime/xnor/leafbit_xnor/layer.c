#include "layer.h"

#include <stdlib.h>
#include <string.h>

enum { PLAIN = 1, MIXED = 2 };  // The formats.
// These keep every index that the kernels compute within 32 bits.
enum { MAX_EXTENT = 1 << 14, MAX_BYTES = 1 << 28 };
// Multiply-adds. A smaller part of a layer is not worth a thread.
enum { SMALLEST_PART = 1 << 24 };

// build.py defines SCHEDULES from those of kernels.py.
#define DECLARE(name, ...) Arrange arrange_##name; Pack pack_##name; Convolve convolve_##name;
#define RECORD(name, ...) {#name, __VA_ARGS__, arrange_##name, pack_##name, convolve_##name},
SCHEDULES(DECLARE)
const Kernel KERNELS[] = {SCHEDULES(RECORD){0}};

typedef struct {
  int32_t branch_gain, shortcut_gain, offset, shift, zero_point, floor, ceiling;
} Mix;

typedef struct {
  int32_t format, stride_y, stride_x, top, left, bottom, right, low, high, zero_point;
  Mix mix;  // Only if MIXED.
} Settings;

typedef struct {
  Buffer buffer;
  halide_dimension_t axes[4];
} View;

struct Layer {
  View image, interior, bits, shortcut, out;  // The tensors' addresses are set at each run.
  const Kernel *kernel;
  View thresholds, origins, offsets, weights, bias, scale, mix;
  Settings settings;
  int64_t most_parts;
  size_t used;
  char memory[];
};

typedef struct {
  int height, width, inputs, words, rows, columns, outputs, out_height, out_width;
  int padded_height, padded_width;
} Shape;

#define REQUIRE(condition, problem) \
  if (!(condition)) return problem

static int round_up(int value, int step) { return (value + step - 1) / step * step; }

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
  int size = type == INT8 ? 1 : type == INT16 ? 2 : 4;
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

static const char *check(const Tensor *const t[], Settings *o, Shape *s) {
  REQUIRE(is_constant(t[SETTINGS], INT32, 1), "its settings are not an int32 vector");
  memcpy(&o->format, t[SETTINGS]->data, sizeof o->format);
  REQUIRE(within(o->format, PLAIN, MIXED), "its format is unknown; upgrade leafbit");
  size_t bytes = o->format == MIXED ? sizeof *o : offsetof(Settings, mix);
  REQUIRE(is_vector(t[SETTINGS], INT32, bytes / 4), "it has the wrong number of settings");
  memcpy(o, t[SETTINGS]->data, bytes);
  REQUIRE(is_safe(&o->mix), "bad mix");
  REQUIRE(within(o->stride_y, 1, MAX_EXTENT) && within(o->stride_x, 1, MAX_EXTENT), "bad stride");
  REQUIRE(within(o->low, -255, o->high) && o->high <= 255, "bad limits");
  REQUIRE(within(o->zero_point, -128, 127), "bad zero point");

  REQUIRE(is(t[IMAGE], INT8, 4) && t[IMAGE]->dims->data[0] == 1, "it takes one int8 image");
  REQUIRE(is_constant(t[WEIGHTS], INT32, 4), "its weights are not packed words");
  const int *image = t[IMAGE]->dims->data, *weights = t[WEIGHTS]->dims->data;
  *s = (Shape){.height = image[1], .width = image[2], .inputs = image[3], .outputs = weights[0],
               .rows = weights[1], .columns = weights[2], .words = weights[3]};
  REQUIRE(s->words * WORD == round_up(s->inputs, WORD), "its weights do not fit its input");
  REQUIRE(is_vector(t[THRESHOLDS], INT16, s->inputs), "it needs a threshold for each input");
  REQUIRE(is_vector(t[BIAS], INT32, s->outputs) && is_vector(t[SCALE], FLOAT32, s->outputs),
          "it needs a bias and a scale for each output");
  REQUIRE(within(o->top, 0, MAX_EXTENT) && within(o->bottom, 0, MAX_EXTENT) &&
              within(o->left, 0, MAX_EXTENT) && within(o->right, 0, MAX_EXTENT),
          "bad padding");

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
  return NULL;
}

// Describes dense memory, innermost axis first.
static void describe(View *view, int rank, const int extents[]) {
  view->buffer.dim = view->axes;
  view->buffer.dimensions = rank;
  for (int axis = 0, stride = 1; axis < rank; stride *= extents[axis++])
    view->axes[axis] = (halide_dimension_t){.extent = extents[axis], .stride = stride};
}

#define DESCRIBE(view, ...) \
  describe(&(view), sizeof (int[]){__VA_ARGS__} / sizeof(int), (int[]){__VA_ARGS__})

// Gives `view` zeroed bytes from the layer's block, on a cache line of their own.
static void *take(Layer *layer, View *view, size_t bytes) {
  layer->used += -(uintptr_t)(layer->memory + layer->used) % 64;
  view->buffer.host = (uint8_t *)layer->memory + layer->used;
  layer->used += bytes;
  return view->buffer.host;
}

Layer *layer_create(const Kernel *k, const Tensor *const t[], const char **problem) {
  Settings o = {0};
  Shape s;
  if ((*problem = check(t, &o, &s))) return NULL;
  // Positions among the packed bits are counted in the kernel's lanes.
  int lane = k->lane_bytes, pixel = 4 * s.words / lane, row = s.padded_width * pixel;
  int words = s.rows * s.columns * s.words, taps = 4 * words / lane;
  int pixels = s.out_height * s.out_width;
  int outputs = round_up(s.outputs, k->channels), tiles = outputs / k->channels;
  size_t bits_bytes = s.padded_height * row * lane, origins_bytes = 4 * (pixels + k->pixels);
  size_t weights_bytes = (size_t)k->counters * taps * tiles * lane;
  size_t thresholds_bytes = 2 * s.words * WORD;
  Layer *l = calloc(1, sizeof *l + bits_bytes + origins_bytes + 4 * words + weights_bytes +
                           thresholds_bytes + (4 + 4 + 1) * outputs + 8 * 64);
  if (!l) return *problem = "memory ran out", NULL;
  l->kernel = k, l->settings = o;
  l->most_parts = (double)pixels * taps * lane * 8 * outputs / SMALLEST_PART;

  DESCRIBE(l->mix, o.format == MIXED ? sizeof o.mix / 4 : 0);
  l->mix.buffer.host = (uint8_t *)&l->settings.mix;
  DESCRIBE(l->image, s.inputs, s.width, s.height);
  DESCRIBE(l->out, s.outputs, pixels);
  DESCRIBE(l->shortcut, s.outputs, pixels);
  memset(take(l, &l->shortcut, outputs), o.zero_point, outputs);
  if (!t[SHORTCUT]) l->shortcut.axes[1].stride = 0;

  DESCRIBE(l->bits, s.padded_height * row);
  uint8_t *bits = take(l, &l->bits, bits_bytes);
  DESCRIBE(l->interior, pixel * lane, s.width, s.height);
  l->interior.axes[2].stride = row * lane;
  l->interior.buffer.host = bits + (o.top * row + o.left * pixel) * lane;

  DESCRIBE(l->origins, pixels);
  int32_t *origins = take(l, &l->origins, origins_bytes);
  for (int p = 0; p < pixels; p++)
    origins[p] = p / s.out_width * o.stride_y * row + p % s.out_width * o.stride_x * pixel;
  DESCRIBE(l->offsets, words);
  int32_t *offsets = take(l, &l->offsets, 4 * words);
  for (int word = 0, across = s.columns * s.words; word < words; word++)
    offsets[word] = word / across * row + word % across * 4 / lane;

  DESCRIBE(l->thresholds, s.words * WORD);
  int16_t *thresholds = take(l, &l->thresholds, thresholds_bytes);
  for (int c = s.inputs; c < s.words * WORD; c++) thresholds[c] = INT16_MIN;
  memcpy(thresholds, t[THRESHOLDS]->data, 2 * s.inputs);

  View stored = {.buffer.host = t[WEIGHTS]->data};
  DESCRIBE(stored, taps, s.outputs);
  DESCRIBE(l->weights, k->counters, taps, tiles);
  take(l, &l->weights, weights_bytes);
  k->arrange(&stored.buffer, &l->weights.buffer);

  DESCRIBE(l->scale, outputs);
  memcpy(take(l, &l->scale, 4 * outputs), t[SCALE]->data, 4 * s.outputs);
  DESCRIBE(l->bias, outputs);
  uint32_t *bias = memcpy(take(l, &l->bias, 4 * outputs), t[BIAS]->data, 4 * s.outputs);
  for (int c = 0; c < s.outputs; c++) bias[c] += 255u * s.rows * s.columns * s.inputs;
  return l;
}

// One of `parts` slices of the outermost axis, which are cut at multiples of `step`.
static Buffer *slice(View *copy, const View *view, int bytes, int step, int part, int parts) {
  *copy = *view;
  copy->buffer.dim = copy->axes;
  halide_dimension_t *axis = &copy->axes[view->buffer.dimensions - 1];
  int64_t steps = round_up(axis->extent, step) / step;
  int64_t from = steps * part / parts * step, to = steps * (part + 1) / parts * step;
  copy->buffer.host += from * axis->stride * bytes;
  axis->extent = (to < axis->extent ? to : axis->extent) - from;
  return &copy->buffer;
}

static void pack_rows(void *layer, int part, int parts) {
  Layer *l = layer;
  View image, interior;
  l->kernel->pack(slice(&image, &l->image, 1, 1, part, parts), &l->thresholds.buffer,
                  slice(&interior, &l->interior, 1, 1, part, parts));
}

static void convolve_pixels(void *layer, int part, int parts) {
  Layer *l = layer;
  View origins, shortcut, out;
  int tile = l->kernel->pixels;
  l->kernel->convolve(&l->bits.buffer, slice(&origins, &l->origins, 4, tile, part, parts),
                      &l->offsets.buffer, &l->weights.buffer, &l->bias.buffer, &l->scale.buffer,
                      slice(&shortcut, &l->shortcut, 1, tile, part, parts), &l->mix.buffer,
                      l->settings.low, l->settings.high, slice(&out, &l->out, 1, tile, part, parts));
}

void layer_run(Layer *l, const Tensor *const t[], Team *team) {
  l->image.buffer.host = t[IMAGE]->data;
  l->out.buffer.host = t[OUTPUT]->data;
  if (t[SHORTCUT]) l->shortcut.buffer.host = t[SHORTCUT]->data;
  team_run(team, pack_rows, l, l->most_parts);
  team_run(team, convolve_pixels, l, l->most_parts);
}

void layer_destroy(Layer *layer) { free(layer); }
