package io.github.cufft4j;

/** The precision and the parts of each element type. */
public final class Types {
  private Types() {}

  public static DType type(boolean doubles, boolean complex) {
    return DType.of(doubles, complex);
  }

  public static boolean isDouble(DType dtype) {
    return dtype.isDouble();
  }

  public static int parts(DType dtype) {
    return dtype.parts();
  }
}
