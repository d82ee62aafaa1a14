// A cuFFT that loads, and can plan nothing.
enum { SETUP_FAILED = 7 };

// Tests patch the digit.
static const char *const volatile release = "release 1";

int cufftGetVersion(int *version) {
  *version = release[8] - '0';
  return 0;
}

#define REFUSES(name)    \
  int name(void) {       \
    return SETUP_FAILED; \
  }
REFUSES(cufftCreate)
REFUSES(cufftDestroy)
REFUSES(cufftSetAutoAllocation)
REFUSES(cufftSetStream)
REFUSES(cufftSetWorkArea)
REFUSES(cufftMakePlanMany64)
REFUSES(cufftXtExec)
