/** FFTs, convolution, interpolation and matrix-vector products on a GPU or the CPU. */
module io.github.cufft4j {
  exports io.github.cufft4j;

  provides java.util.spi.ToolProvider with
      io.github.cufft4j.internal.VersionTool;
}
