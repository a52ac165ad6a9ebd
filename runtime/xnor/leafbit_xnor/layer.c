#include "layer.h"

#include <stdlib.h>
#include <string.h>

// Multiply-adds. A smaller part of a layer is not worth a thread.
enum { SMALLEST_PART = 1 << 24 };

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

Layer *layer_create(const Kernel *k, Shape s, Settings o, const Tensor *const t[], Gains *gains) {
  // Positions among the packed bits are counted in the kernel's lanes.
  int lane = k->lane_bytes, pixel = t[THRESHOLDS] ? 4 * s.words / lane : s.inputs;
  int row = s.padded_width * pixel, across = s.columns * pixel * lane / 4;
  int words = s.rows * across, taps = 4 * words / lane;
  int pixels = s.out_height * s.out_width;
  int outputs = round_up(s.outputs, k->channels), tiles = outputs / k->channels;
  size_t bits_bytes = s.padded_height * row * lane * k->spread;
  size_t origins_bytes = 4 * (pixels + k->most_pixels);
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

  DESCRIBE(l->bits, s.padded_height * row);
  uint8_t *bits = take(l, &l->bits, bits_bytes);  // Not last: look_ups.py loads 28 bytes more.
  DESCRIBE(l->interior, t[THRESHOLDS] ? round_up(s.inputs, 8) / 8 : pixel, s.width, s.height);
  l->interior.axes[1].stride = pixel * lane, l->interior.axes[2].stride = row * lane;
  l->interior.buffer.host = bits + (o.top * row + o.left * pixel) * lane * k->spread;
  bool photo = t[IMAGE]->type == UINT8;
  bool pooled = t[IMAGE]->dims->data[1] > s.height || t[IMAGE]->dims->data[2] > s.width;
  if (photo || (!t[THRESHOLDS] && !pooled)) {  // As `pool` in packing.py takes these.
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

  // A threshold is a limit that the value must be below, once that is cut to a cap. No int8 limit
  // is above 127, so a lower cap stands for one.
  int channels = thresholds_bytes / 2;
  DESCRIBE(l->thresholds, channels, 2);
  int8_t *limits = take(l, &l->thresholds, thresholds_bytes), *caps = limits + channels;
  for (int c = 0; c < channels; c++) {
    int16_t threshold = INT8_MIN;  // The spare bits of a word stay clear.
    if (c < s.inputs) memcpy(&threshold, (const char *)t[THRESHOLDS]->data + 2 * c, 2);
    limits[c] = threshold < INT8_MIN ? INT8_MIN : threshold > INT8_MAX ? INT8_MAX : threshold;
    caps[c] = INT8_MAX - (threshold > INT8_MAX);
  }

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

// What lies from `from` up to `to` on one axis. Unless that is all of it, `copy` describes it.
static Buffer *cut(View *copy, Buffer *whole, int axis, int bytes, int64_t from, int64_t to) {
  halide_dimension_t along = whole->dim[axis];
  if (from == 0 && to >= along.extent) return whole;
  copy->buffer = *whole;
  copy->buffer.dim = memcpy(copy->axes, whole->dim, whole->dimensions * sizeof along);
  copy->buffer.host += from * along.stride * bytes;
  copy->axes[axis].extent = (to < along.extent ? to : along.extent) - from;
  return &copy->buffer;
}

// One of `parts` slices of the outermost axis, which are cut at multiples of `step`.
static Buffer *slice(View *copy, View *view, int bytes, int step, int part, int parts) {
  if (parts == 1) return &view->buffer;
  int axis = view->buffer.dimensions - 1;
  int64_t steps = round_up(view->axes[axis].extent, step) / step;
  int64_t from = steps * part / parts * step, to = steps * (part + 1) / parts * step;
  return cut(copy, &view->buffer, axis, bytes, from, to);
}

static void pack_rows(void *layer, int part, int parts) {
  Layer *l = layer;
  View image, interior;
  l->kernel->pack(slice(&image, &l->image, 1, 1, part, parts), &l->thresholds.buffer,
                  slice(&interior, &l->interior, l->kernel->spread, 1, part, parts));
}

// The tiles of output channels from `first` up to `end`, of a slice's pixels.
static void convolve_tiles(Layer *l, Buffer *origins, Buffer *shortcut, Buffer *out, int first,
                           int end) {
  const Kernel *k = l->kernel;
  int from = first * k->channels, to = end * k->channels;
  View copies[5];
  k->convolve(&l->bits.buffer, origins, &l->offsets.buffer,
              cut(copies, &l->weights.buffer, 2, k->element_bytes, first, end),
              cut(copies + 1, &l->bias.buffer, 0, 4, from, to),
              cut(copies + 2, &l->scale.buffer, 0, 4, from, to),
              cut(copies + 3, shortcut, 0, 1, from, to), &l->mix.buffer, l->settings.low,
              l->settings.high, l->across, cut(copies + 4, out, 0, 1, from, to));
}

static void convolve_pixels(void *layer, int part, int parts) {
  Layer *l = layer;
  View copies[3];
  int tile = l->kernel->usual_pixels;
  Buffer *origins = slice(copies, &l->origins, 4, tile, part, parts);
  Buffer *shortcut = slice(copies + 1, &l->shortcut, 1, tile, part, parts);
  Buffer *out = slice(copies + 2, &l->out, 1, tile, part, parts);
  // Only an even number of tiles is taken in wide ones, so an odd one out goes apart.
  int tiles = l->weights.axes[2].extent, paired = tiles / 2 * 2;
  if (paired) convolve_tiles(l, origins, shortcut, out, 0, paired);
  if (paired < tiles) convolve_tiles(l, origins, shortcut, out, paired, tiles);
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
