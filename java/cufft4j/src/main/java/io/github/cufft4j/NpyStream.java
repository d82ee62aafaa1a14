package io.github.cufft4j;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** What saving and loading share: an array passes through a small buffer, a piece at a time. */
final class NpyStream {
  private static final int PIECE_BYTES = 8 << 20;

  private NpyStream() {}

  interface Transfer {
    /** {@code values} is a view of {@code bytes}, which is as long as the piece. */
    void move(DeviceArray piece, ByteBuffer bytes, HostData values) throws IOException;
  }

  static int pieceElements(DeviceArray array) {
    return (int) Math.min(array.size(), PIECE_BYTES / array.dtype().bytes());
  }

  static void forEachPiece(DeviceArray array, Transfer transfer) throws IOException {
    DType dtype = array.dtype();
    int most = pieceElements(array);
    ByteBuffer bytes =
        ByteBuffer.allocateDirect(most * dtype.bytes()).order(ByteOrder.nativeOrder());
    try (DeviceArray flat = array.reshape(-1)) {
      for (long first = 0; first < flat.size(); first += most) {
        try (DeviceArray piece = flat.slice(first, Math.min(first + most, flat.size()))) {
          bytes.clear().limit((int) piece.size() * dtype.bytes());
          transfer.move(
              piece,
              bytes,
              dtype.isDouble()
                  ? HostData.of(bytes.asDoubleBuffer())
                  : HostData.of(bytes.asFloatBuffer()));
        }
      }
    }
  }
}
