#include "choices.h"

// The instruction sets of schedules.py.
enum { PLAIN = 0, SSE41 = 1, AVX2 = 2, AVX512BW = 4, AVX512_VNNI = 8, AVX512 = 16 };

// build.py defines both lists from those of schedules.py.
#define KERNEL(name, ...)                                                 \
  Arrange arrange_##name; Pack pack_##name; Convolve convolve_##name;     \
  static const Kernel name = {__VA_ARGS__, arrange_##name, pack_##name, convolve_##name};
#define CHOICE(name, ...) {#name, __VA_ARGS__},
SCHEDULES(KERNEL)
static const Choice ALL[] = {CHOICES(CHOICE)};
enum { COUNT = sizeof ALL / sizeof *ALL };

#ifdef __x86_64__
#include <cpuid.h>
static bool all(unsigned flags, unsigned wanted) { return (flags & wanted) == wanted; }

// CPUID is read here, as __builtin_cpu_supports needs a runtime that cross builds lack.
static unsigned instruction_sets() {
  unsigned a, b, c, d, saved, sets = SSE41 | AVX2 | AVX512BW;
  __cpuid(1, a, b, c, d);
  if (!all(c, bit_SSSE3 | bit_SSE4_1)) return PLAIN;
  if (!all(c, bit_OSXSAVE | bit_AVX | bit_FMA | bit_F16C)) return SSE41;
  __asm__("xgetbv" : "=a"(saved) : "c"(0) : "edx");  // The registers that the system preserves.
  __cpuid_count(7, 0, a, b, c, d);
  if (!all(saved, 0x06) || !all(b, bit_AVX2 | bit_BMI | bit_BMI2)) return SSE41;
  if (!all(saved, 0xe6) ||
      !all(b, bit_AVX512F | bit_AVX512CD | bit_AVX512DQ | bit_AVX512BW | bit_AVX512VL))
    return SSE41 | AVX2;
  if (all(c, bit_AVX512VNNI)) sets |= AVX512_VNNI;
  if (all(b, bit_AVX512IFMA) &&
      all(c, bit_AVX512VPOPCNTDQ | bit_AVX512BITALG | bit_AVX512VBMI | bit_AVX512VBMI2 | bit_GFNI))
    sets |= AVX512;
  return sets;
}
#else
static unsigned instruction_sets() { return PLAIN; }
#endif

const Choice *choice_at(int rank) {
  unsigned missing = ~instruction_sets();
  for (const Choice *choice = ALL; choice < ALL + COUNT; choice++)
    if (!(choice->needs & missing) && rank-- <= 0) return choice;
  return nullptr;
}

const Choice *slowest_choice() { return ALL + COUNT - 1; }
