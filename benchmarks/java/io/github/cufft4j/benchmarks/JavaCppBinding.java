package io.github.cufft4j.benchmarks;

import org.bytedeco.cuda.cudart.double2;
import org.bytedeco.cuda.global.cudart;
import org.bytedeco.cuda.global.cufft;
import org.bytedeco.javacpp.DoublePointer;
import org.bytedeco.javacpp.Pointer;

/** JavaCPP's cuFFT preset. It cannot hand a heap array to cudaMemcpy, so it copies once more. */
final class JavaCppBinding {
  private JavaCppBinding() {}

  static Trial trial(Problem problem) {
    long bytes = (long) Double.BYTES * problem.input.length;
    Pointer memory = new Pointer();
    check(cudart.cudaMalloc(memory, bytes));
    double2 resident = new double2(memory);
    DoublePointer offHeap = new DoublePointer(problem.input.length);
    int[] plan = new int[1];
    check(
        cufft.cufftPlanMany(
            plan,
            problem.lengths.length,
            problem.lengths,
            null,
            1,
            0,
            null,
            1,
            0,
            cufft.CUFFT_Z2Z,
            problem.batch));
    return Trial.inPlace(
        problem,
        data -> {
          check(cudart.cudaMemcpy(memory, offHeap.put(data), bytes, cudart.cudaMemcpyHostToDevice));
          check(cufft.cufftExecZ2Z(plan[0], resident, resident, cufft.CUFFT_FORWARD));
          check(cudart.cudaMemcpy(offHeap, memory, bytes, cudart.cudaMemcpyDeviceToHost));
          offHeap.get(data);
        },
        () -> {
          check(cufft.cufftDestroy(plan[0]));
          check(cudart.cudaFree(memory));
          offHeap.close();
        });
  }

  private static void check(int result) {
    if (result != 0) {
      throw new IllegalStateException("CUDA or cuFFT returned " + result);
    }
  }
}
