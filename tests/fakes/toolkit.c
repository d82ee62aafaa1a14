// Loads as cuFFT or as NVRTC, newer than any real one, and can plan and compile nothing.
enum { SETUP_FAILED = 7 };

// Tests patch the digit.
static const char *const volatile release = "release 1";

int cufftGetVersion(int *version) {
  *version = 100000 * (release[8] - '0');
  return 0;
}

int nvrtcVersion(int *major, int *minor) {
  *major = 13;
  *minor = 10 + release[8] - '0';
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
REFUSES(nvrtcCreateProgram)
REFUSES(nvrtcDestroyProgram)
REFUSES(nvrtcCompileProgram)
REFUSES(nvrtcGetNumSupportedArchs)
REFUSES(nvrtcGetSupportedArchs)
REFUSES(nvrtcGetCUBINSize)
REFUSES(nvrtcGetCUBIN)
REFUSES(nvrtcGetPTXSize)
REFUSES(nvrtcGetPTX)
REFUSES(nvrtcGetProgramLogSize)
REFUSES(nvrtcGetProgramLog)
REFUSES(nvrtcGetErrorString)
