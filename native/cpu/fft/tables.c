#include "cpu/fft/tables.h"

#include <math.h>
#include <stdlib.h>

#include "os/memory.h"
#include "os/system.h"

#define ALIGNMENT 64

void *tables_allocate(Tables *tables, int64_t bytes) {
  void **memory = allocate_aligned(ALIGNMENT + bytes, tables->error);
  if (!memory) return NULL;
  *memory = tables->last;
  tables->last = memory;
  tables->bytes += ALIGNMENT + bytes;
  return (char *)memory + ALIGNMENT;
}

void *tables_allocate_complex(Tables *tables, int64_t count) {
  return tables_allocate(tables, count * dtype_bytes(dtype_complex(tables->precision)));
}

void tables_free(Tables *tables) {
  while (tables->last) {
    void *before = *(void **)tables->last;
    free_aligned(tables->last);
    tables->last = before;
  }
}

// Reducing to one quadrant in integers makes the roots on the axes exact.
static void compute_root(int64_t k, int64_t n, long double *root) {
  const long double quarter_turn = 1.570796326794896619231321691639751442L;
  int64_t quadrant = 4 * k / n;
  long double angle = quarter_turn * (long double)(4 * k - quadrant * n) / (long double)n;
  long double cycle[] = {cosl(angle), -sinl(angle)};
  root[0] = (quadrant & 2 ? -1 : 1) * cycle[quadrant & 1];
  root[1] = ((quadrant + 1) & 2 ? -1 : 1) * cycle[(quadrant + 1) & 1];
}

bool roots_open(Roots *roots, int64_t n, Error *error) {
  int shift = 6;
  while (n >> (2 * shift) > 0) shift++;
  int64_t lows = min64(n, (int64_t)1 << shift);
  int64_t highs = ((n - 1) >> shift) + 1;
  roots->shift = shift;
  roots->low = allocate_zeroed((size_t)(lows + highs) * 2 * sizeof(long double), error);
  if (!roots->low) return false;
  roots->precision_before = system_enter_full_precision();
  roots->high = roots->low + 2 * lows;
  for (int64_t k = 0; k < lows; k++) compute_root(k, n, roots->low + 2 * k);
  for (int64_t k = 0; k < highs; k++) compute_root(k << shift, n, roots->high + 2 * k);
  return true;
}

void roots_close(Roots *roots) {
  system_leave_full_precision(roots->precision_before);
  free(roots->low);
}

Element roots_at(const Roots *roots, int64_t k) {
  const long double *a = roots->low + 2 * (k & (((int64_t)1 << roots->shift) - 1));
  const long double *b = roots->high + 2 * (k >> roots->shift);
  return (Element){(double)(a[0] * b[0] - a[1] * b[1]), (double)(a[0] * b[1] + a[1] * b[0])};
}

// Odd radices first, eights last: the last stage needs no twiddles, and eight saves the most.
static int next_radix(int64_t length) {
  int twos = __builtin_ctzll((uint64_t)length);
  if (length >> twos == 1) return twos == 1 ? 2 : twos % 3 == 0 ? 8 : 4;
  int radix = 3;
  while (length % radix != 0) radix += 2;
  return radix;
}

static bool fill_stage(Tables *tables, const Roots *roots, int64_t length, Stage *stage) {
  DType complex = dtype_complex(tables->precision);
  int64_t radix = stage->radix;
  char *own_roots = tables_allocate_complex(tables, radix + stage->stride * (radix - 1));
  if (!own_roots) return false;
  char *twiddles = own_roots + radix * dtype_bytes(complex);
  int64_t spacing = length / (stage->stride * radix);
  for (int64_t q = 0; q < radix; q++) {
    element_store(own_roots, complex, q, roots_at(roots, q * (length / radix)));
    for (int64_t j = 0; q > 0 && j < stage->stride; j++) {
      element_store(twiddles, complex, j * (radix - 1) + q - 1, roots_at(roots, j * q * spacing));
    }
  }
  stage->roots = own_roots;
  stage->twiddles = twiddles;
  return true;
}

const Radices *radices_make(Tables *tables, int64_t length) {
  Radices *radices = tables_allocate(tables, sizeof *radices);
  int32_t *place = tables_allocate(tables, length * (int64_t)sizeof *place);
  Roots roots;
  if (!radices || !place || !roots_open(&roots, length, tables->error)) return NULL;
  *radices = (Radices){.length = length, .place = place};
  place[0] = 0;
  bool ok = true;
  for (int64_t placed = 1; ok && placed < length;) {
    Stage *stage = &radices->stages[radices->stage_count++];
    stage->radix = next_radix(length / placed);
    stage->stride = length / placed / stage->radix;
    ok = fill_stage(tables, &roots, length, stage);
    for (int64_t k = placed; k < placed * stage->radix; k++) {
      place[k] = place[k - placed] + (int32_t)stage->stride;
    }
    placed *= stage->radix;
  }
  roots_close(&roots);
  return ok ? radices : NULL;
}
