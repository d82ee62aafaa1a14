// cuFFT, opened at run time so that this library loads where CUDA is absent. The few declarations
// needed are given here, so a build needs nvcc but not cuFFT.
#pragma once

#include "cuda/gpu.h"

typedef int CufftHandle;
typedef int CufftResult;

enum { CUFFT_DONE = 0, CUFFT_SIGN_FORWARD = -1, CUFFT_SIGN_INVERSE = 1 };

typedef struct {
  CufftResult (*version)(int *version);
  CufftResult (*create)(CufftHandle *plan);
  CufftResult (*destroy)(CufftHandle plan);
  CufftResult (*set_auto_allocation)(CufftHandle plan, int enabled);
  CufftResult (*set_stream)(CufftHandle plan, CUstream stream);
  CufftResult (*set_work_area)(CufftHandle plan, void *work);
  CufftResult (*make_plan)(CufftHandle plan, int rank, long long *lengths, long long *in_embed,
                           long long in_stride, long long in_distance, long long *out_embed,
                           long long out_stride, long long out_distance, int type, long long batch,
                           size_t *work_bytes);
  CufftResult (*execute)(CufftHandle plan, void *in, void *out, int sign);
} Cufft;

// Valid once cufft_load has succeeded.
extern Cufft cufft;

// Returns the path of its file.
const char *cufft_load(Error *error);
// In cuFFT's own count, or 0 if there is none.
int cufft_newest_version(void);
// Sets the error for a result other than CUFFT_DONE.
bool cufft_fail(CufftResult result, const char *doing, Error *error);
int cufft_type(FftKind kind, DType precision);
