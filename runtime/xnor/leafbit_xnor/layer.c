#include "layer.h"

#include <stdlib.h>
#include <string.h>

// Multiply-adds. A smaller part of a layer is not worth a thread.
enum { SMALLEST_PART = 1 << 24 };

// build.py defines both lists from those of schedules.py.
#define DECLARE(name, ...) Arrange arrange_##name; Pack pack_##name; Convolve convolve_##name;
#define RECORD(name, ...) {#name, __VA_ARGS__, arrange_##name, pack_##name, convolve_##name},
SCHEDULES(DECLARE)
INT8_SCHEDULES(DECLARE)
const Kernel KERNELS[] = {SCHEDULES(RECORD){}};
const Kernel INT8_KERNELS[sizeof KERNELS / sizeof *KERNELS] = {INT8_SCHEDULES(RECORD){}};

typedef struct {
  Buffer buffer;
  halide_dimension_t axes[4];
} View;

struct Layer {
  View image, interior, bits, shortcut, out;  // The tensors' addresses are set at each run.
  const Kernel *kernel;
  View thresholds, origins, offsets, weights, bias, scale, mix;
  Settings settings;
  int across;  // The words in a row of a window.
  int64_t most_parts;
  size_t used;
  char memory[];
};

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

// The nearest limit that stays an int8 when `zero_point` is added.
static int with_room(int limit, int zero_point) {
  int code = limit + zero_point;
  return (code < -128 ? -128 : code > 127 ? 127 : code) - zero_point;
}

Layer *layer_create(const Kernel *k, Shape s, Settings o, const Tensor *const t[], Gains *gains) {
  // Positions among the packed bits are counted in the kernel's lanes.
  int lane = k->lane_bytes, pixel = t[THRESHOLDS] ? 4 * s.words / lane : s.inputs;
  int row = s.padded_width * pixel, across = s.columns * pixel * lane / 4;
  int words = s.rows * across, taps = 4 * words / lane;
  int pixels = s.out_height * s.out_width;
  int outputs = round_up(s.outputs, k->channels), tiles = outputs / k->channels;
  size_t bits_bytes = s.padded_height * row * lane * k->spread;
  size_t origins_bytes = 4 * (pixels + k->pixels);
  size_t weights_bytes = (size_t)tiles * taps * k->counters * k->element_bytes;
  size_t thresholds_bytes = t[THRESHOLDS] ? 2 * s.words * WORD : 0;
  Layer *l = calloc(1, sizeof *l + bits_bytes + origins_bytes + 4 * words + weights_bytes +
                           thresholds_bytes + (4 + 4 + 1) * outputs + 8 * 64);
  if (!l) return nullptr;
  l->kernel = k, l->settings = o, l->across = across;
  l->most_parts = (double)pixels * taps * lane * 8 * outputs / SMALLEST_PART;

  DESCRIBE(l->mix, o.format == MIXED ? sizeof o.mix / 4 : 0);
  l->mix.buffer.host = (uint8_t *)&l->settings.mix;
  DESCRIBE(l->image, s.inputs, t[IMAGE]->dims->data[2], t[IMAGE]->dims->data[1]);
  DESCRIBE(l->out, s.outputs, pixels);
  DESCRIBE(l->shortcut, s.outputs, pixels);
  memset(take(l, &l->shortcut, outputs), o.zero_point, outputs);
  if (!t[SHORTCUT]) l->shortcut.axes[1].stride = 0;
  if (!t[SHORTCUT] && o.format == PLAIN) {
    l->settings.low = with_room(o.low, o.zero_point);
    l->settings.high = with_room(o.high, o.zero_point);
  }

  DESCRIBE(l->bits, s.padded_height * row);
  uint8_t *bits = take(l, &l->bits, bits_bytes);  // Not last: look_ups.py loads 28 bytes more.
  DESCRIBE(l->interior, pixel * lane, s.width, s.height);
  l->interior.axes[2].stride = row * lane;
  l->interior.buffer.host = bits + (o.top * row + o.left * pixel) * lane * k->spread;
  bool photo = t[IMAGE]->type == UINT8;
  bool pooled = t[IMAGE]->dims->data[1] > s.height || t[IMAGE]->dims->data[2] > s.width;
  if (photo || (!t[THRESHOLDS] && !pooled)) {  // As `pool` in kernels.py takes these.
    DESCRIBE(l->image, s.height * row, 0, !photo);
    DESCRIBE(l->interior, s.height * row, 1, 1);
  }

  DESCRIBE(l->origins, pixels);
  int32_t *origins = take(l, &l->origins, origins_bytes);
  for (int p = 0; p < pixels; p++)
    origins[p] = p / s.out_width * o.stride_y * row + p % s.out_width * o.stride_x * pixel;
  DESCRIBE(l->offsets, words);
  int32_t *offsets = take(l, &l->offsets, 4 * words);
  for (int word = 0; word < words; word++)
    offsets[word] = word / across * row + word % across * 4 / lane;

  DESCRIBE(l->thresholds, thresholds_bytes / 2);
  int16_t *thresholds = take(l, &l->thresholds, thresholds_bytes);
  for (size_t c = s.inputs; c < thresholds_bytes / 2; c++) thresholds[c] = INT16_MIN;
  if (t[THRESHOLDS]) memcpy(thresholds, t[THRESHOLDS]->data, 2 * s.inputs);

  View stored = {.buffer.host = t[WEIGHTS]->data};
  DESCRIBE(stored, taps, s.outputs);
  DESCRIBE(l->weights, k->counters, taps, tiles);
  take(l, &l->weights, weights_bytes);
  k->arrange(&stored.buffer, &l->weights.buffer);

  DESCRIBE(l->scale, outputs);
  gains->scale = take(l, &l->scale, 4 * outputs);
  DESCRIBE(l->bias, outputs);
  gains->bias = memcpy(take(l, &l->bias, 4 * outputs), t[BIAS]->data, 4 * s.outputs);
  return l;
}

// One of `parts` slices of the outermost axis, which are cut at multiples of `step`.
static Buffer *slice(View *copy, View *view, int bytes, int step, int part, int parts) {
  if (parts == 1) return &view->buffer;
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
                  slice(&interior, &l->interior, l->kernel->spread, 1, part, parts));
}

static void convolve_pixels(void *layer, int part, int parts) {
  Layer *l = layer;
  View origins, shortcut, out;
  int tile = l->kernel->pixels;
  l->kernel->convolve(&l->bits.buffer, slice(&origins, &l->origins, 4, tile, part, parts),
                      &l->offsets.buffer, &l->weights.buffer, &l->bias.buffer, &l->scale.buffer,
                      slice(&shortcut, &l->shortcut, 1, tile, part, parts), &l->mix.buffer,
                      l->settings.low, l->settings.high, l->across,
                      slice(&out, &l->out, 1, tile, part, parts));
}

void layer_run(Layer *l, const Tensor *const t[], Team *team) {
  l->image.buffer.host = t[IMAGE]->data;
  l->out.buffer.host = t[OUTPUT]->data;
  if (t[SHORTCUT]) l->shortcut.buffer.host = t[SHORTCUT]->data;
  if (t[IMAGE]->type == UINT8 && l->kernel->spread == 1)
    l->bits.buffer.host = t[IMAGE]->data;  // Pixels are multiplied where they lie.
  else  // A pool, which has no thresholds, needs to see its whole image.
    team_run(team, pack_rows, l, t[THRESHOLDS] ? l->most_parts : 1);
  team_run(team, convolve_pixels, l, l->most_parts);
}

void layer_destroy(Layer *layer) { free(layer); }
