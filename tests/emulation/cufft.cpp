// cuFFT's part of the emulated GPU, by FFTW in double.
#include <fftw3.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "queue.h"

namespace {

enum { DOUBLES = 0x40, KIND = 0xF, REAL_TO_COMPLEX = 0xA, COMPLEX_TO_REAL = 0xC };

struct Plan {
  std::vector<int> lengths;
  int type, batch;
  bool interleaves;  // the batch is the innermost axis
  CUstream stream;
};

std::mutex lock;
std::map<int, Plan> plans;

template <typename Real>
CUresult transform(const Plan &plan, void *in, void *out, int sign) {
  int kind = plan.type & KIND;
  int points = 1;
  for (int length : plan.lengths) points *= length;
  bool is_real = kind == REAL_TO_COMPLEX || kind == COMPLEX_TO_REAL;
  int bins = is_real ? points / plan.lengths.back() * (plan.lengths.back() / 2 + 1) : points;
  std::vector<double> from(size_t(plan.batch) * (kind == REAL_TO_COMPLEX ? points : 2 * bins));
  std::vector<double> to(size_t(plan.batch) * (kind == COMPLEX_TO_REAL ? points : 2 * bins));
  auto *complex_from = reinterpret_cast<fftw_complex *>(from.data());
  auto *complex_to = reinterpret_cast<fftw_complex *>(to.data());
  int rank = static_cast<int>(plan.lengths.size());
  const int *n = plan.lengths.data();
  int stride = plan.interleaves ? plan.batch : 1;
  int point_step = plan.interleaves ? 1 : points;
  int bin_step = plan.interleaves ? 1 : bins;
  std::lock_guard<std::mutex> turn(lock);
  fftw_plan fftw =
      kind == REAL_TO_COMPLEX
          ? fftw_plan_many_dft_r2c(rank, n, plan.batch, from.data(), nullptr, stride, point_step,
                                   complex_to, nullptr, stride, bin_step, FFTW_ESTIMATE)
      : kind == COMPLEX_TO_REAL
          ? fftw_plan_many_dft_c2r(rank, n, plan.batch, complex_from, nullptr, stride, bin_step,
                                   to.data(), nullptr, stride, point_step, FFTW_ESTIMATE)
          : fftw_plan_many_dft(rank, n, plan.batch, complex_from, nullptr, stride, bin_step,
                               complex_to, nullptr, stride, bin_step, sign, FFTW_ESTIMATE);
  std::copy_n(static_cast<Real *>(in), from.size(), from.begin());
  fftw_execute(fftw);
  fftw_destroy_plan(fftw);
  // cuFFT may overwrite this input.
  if (kind == COMPLEX_TO_REAL)
    filling(reinterpret_cast<CUdeviceptr>(in), 0xFF, from.size() * sizeof(Real))();
  std::copy(to.begin(), to.end(), static_cast<Real *>(out));
  return CUDA_SUCCESS;
}

Plan &plan_of(int handle) {
  std::lock_guard<std::mutex> turn(lock);
  return plans[handle];
}

}  // namespace

extern "C" {

// Newer than any real one, so that the library chooses it.
int cufftGetVersion(int *version) {
  *version = 999999;
  return 0;
}

int cufftCreate(int *handle) {
  static int made;
  std::lock_guard<std::mutex> turn(lock);
  *handle = ++made;
  return 0;
}

int cufftDestroy(int handle) {
  std::lock_guard<std::mutex> turn(lock);
  plans.erase(handle);
  return 0;
}

int cufftSetAutoAllocation(int, int) {
  return 0;
}
int cufftSetWorkArea(int, void *) {
  return 0;
}

int cufftSetStream(int handle, CUstream stream) {
  plan_of(handle).stream = stream;
  return 0;
}

int cufftMakePlanMany64(int handle, int rank, const long long *lengths, const long long *embedding,
                        long long, long long, long long *, long long, long long, int type,
                        long long batch, size_t *work_bytes) {
  plan_of(handle) = {
      {lengths, lengths + rank}, type, static_cast<int>(batch), embedding != nullptr, nullptr};
  *work_bytes = 0;
  return 0;
}

int cufftXtExec(int handle, void *in, void *out, int sign) {
  Plan plan = plan_of(handle);
  return enqueue(plan.stream, [=] {
    return (plan.type & DOUBLES ? transform<double> : transform<float>)(plan, in, out, sign);
  });
}
}
