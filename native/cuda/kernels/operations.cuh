// Instructions' operations, as templates that generated source calls.
#pragma once

#include "formula/operations.h"

#define AS_TEMPLATE(name, text, count, expression)       \
  template <typename T>                                  \
  __device__ inline T op_##name(T a, T b = 0, T c = 0) { \
    return (T)(expression);                              \
  }
FORMULA_OPERATIONS(AS_TEMPLATE)

template <typename T>
struct Waves {
  T sine, cosine;

  __device__ __forceinline__ explicit Waves(T angle) {
    sincos(angle, &sine, &cosine);
  }
};

template <typename T, typename... Parts>
__device__ __forceinline__ void put(T &place, Parts... parts) {
  if constexpr (sizeof...(parts) == 1) {
    place = (T)(parts, ...);
  } else {
    place = T{(decltype(place.x))parts...};
  }
}
