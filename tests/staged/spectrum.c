#include "spectrum.h"

#include "base/element.h"

static Element load_scaled(const void *data, DType precision, int64_t index, double factor) {
  Element value = element_load(data, dtype_complex(precision), index);
  return (Element){value.re * factor, value.im * factor};
}

void run_scale(const Scale *scale) {
  for (int64_t i = 0; i < scale->count; i++) {
    element_store(scale->data, dtype_complex(scale->precision), i,
                  load_scaled(scale->data, scale->precision, i, scale->factor));
  }
}

void run_hermitian(const Hermitian *job) {
  DType complex = dtype_complex(job->precision);
  for (int64_t i = 0; i < job->rows * hermitian_width(job); i++) {
    BinPair pair = hermitian_pair(job, i);
    Element a = load_scaled(job->from, job->precision, pair.here, job->factor);
    if (pair.partner == NO_PARTNER || pair.partner == pair.here) {
      element_store(job->to, complex, pair.here,
                    (Element){a.re, pair.partner == NO_PARTNER ? a.im : 0});
    } else if (pair.here < pair.partner) {
      Element b = load_scaled(job->from, job->precision, pair.partner, job->factor);
      Element mean = {a.re / 2 + b.re / 2, a.im / 2 - b.im / 2};
      element_store(job->to, complex, pair.here, mean);
      element_store(job->to, complex, pair.partner, (Element){mean.re, -mean.im});
    }
  }
}
