// Functions that standard C lacks, or has only in a form that threads cannot share. NVRTC compiles
// this header too.
#pragma once

#ifdef __CUDACC_RTC__
#define log_gamma(x) lgamma((double)(x))
#define system_j0(x) j0((double)(x))
#define system_j1(x) j1((double)(x))
#else
double log_gamma(double x);
double system_j0(double x);
double system_j1(double x);
#endif
