package io.github.cufft4j.device;

import static org.bytedeco.cuda.global.cudart.cuLaunchKernel;
import static org.bytedeco.cuda.global.cudart.cuModuleGetFunction;
import static org.bytedeco.cuda.global.cudart.cuModuleLoadData;
import static org.bytedeco.cuda.global.cudart.cudaSetDevice;
import static org.bytedeco.cuda.global.nvrtc.nvrtcCompileProgram;
import static org.bytedeco.cuda.global.nvrtc.nvrtcCreateProgram;
import static org.bytedeco.cuda.global.nvrtc.nvrtcGetPTX;
import static org.bytedeco.cuda.global.nvrtc.nvrtcGetPTXSize;

import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.UnsafeInterop;
import org.bytedeco.cuda.cudart.CUfunc_st;
import org.bytedeco.cuda.cudart.CUmod_st;
import org.bytedeco.cuda.cudart.CUstream_st;
import org.bytedeco.cuda.nvrtc._nvrtcProgram;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.LongPointer;
import org.bytedeco.javacpp.PointerPointer;
import org.bytedeco.javacpp.SizeTPointer;

/**
 * A user's own kernel between two transforms, by JavaCPP's CUDA preset. docs/jcufft.md shows it.
 */
final class OwnKernel {
  private static final String SOURCE =
      """
      extern "C" __global__ void conjugate(double2 *z) {
        z[blockIdx.x * blockDim.x + threadIdx.x].y *= -1;
      }""";

  private OwnKernel() {}

  static void check(int result) {
    if (result != 0) {
      throw new IllegalStateException("CUDA returned " + result);
    }
  }

  private static CUfunc_st compile() {
    _nvrtcProgram program = new _nvrtcProgram();
    check(
        nvrtcCreateProgram(
            program, new BytePointer(SOURCE), null, 0, (PointerPointer<?>) null, null));
    check(nvrtcCompileProgram(program, 0, (PointerPointer<?>) null));
    SizeTPointer size = new SizeTPointer(1);
    check(nvrtcGetPTXSize(program, size));
    BytePointer ptx = new BytePointer(size.get());
    check(nvrtcGetPTX(program, ptx));
    CUmod_st module = new CUmod_st();
    CUfunc_st kernel = new CUfunc_st();
    check(cuModuleLoadData(module, ptx));
    check(cuModuleGetFunction(kernel, module, "conjugate"));
    return kernel;
  }

  /** The length is a multiple of 256. */
  static void run(Device dev, DeviceArray z, int n) {
    check(cudaSetDevice(0));
    CUfunc_st kernel = compile();
    CUstream_st stream =
        new CUstream_st() {
          {
            address = UnsafeInterop.stream(dev);
          }
        };
    LongPointer data = new LongPointer(1).put(UnsafeInterop.address(z));

    dev.fft(n).forward(z);
    check(
        cuLaunchKernel(
            kernel, n / 256, 1, 1, 256, 1, 1, 0, stream, new PointerPointer<>(1).put(data), null));
    dev.fft(n).inverse(z);
  }
}
