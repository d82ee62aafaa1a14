package io.github.cufft4j.checkpoints;

import static io.github.cufft4j.Numbers.download;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Formula;
import io.github.cufft4j.OnEveryBackend;
import io.github.cufft4j.RandomPosition;
import io.github.cufft4j.Resources;
import io.github.cufft4j.Types;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;

/** What releases saved, by tests/tools/SaveCheckpoint.java. These files never change. */
class ReleasedCheckpointsTest {
  private static final List<String> RELEASES = List.of("21c5cfa");

  @TempDir Path folder;

  private DeviceArray load(Device dev, String release, String name) throws IOException {
    try (InputStream saved =
        getClass().getResourceAsStream("/checkpoints/%s/%s.npy".formatted(release, name))) {
      return dev.loadNpy(Files.write(folder.resolve("saved.npy"), saved.readAllBytes()));
    }
  }

  @OnEveryBackend
  void arraysOpenWhole(Device dev) throws IOException {
    for (String release : RELEASES) {
      for (DType dtype : DType.values()) {
        DeviceArray x = load(dev, release, dtype.name());
        assertEquals(dtype, x.dtype());
        assertArrayEquals(new long[] {2, 3}, x.shape());
        int parts = Types.parts(dtype);
        assertArrayEquals(
            IntStream.range(0, 6 * parts)
                .mapToDouble(i -> (i / parts + 1) * (i % parts == 0 ? 0.125 : -0.25))
                .toArray(),
            download(x));
      }
    }
  }

  @OnEveryBackend
  void streamsGoOnFromTheirPositions(Device dev) throws IOException {
    for (String release : RELEASES) {
      List<String> saved = Resources.lines("checkpoints/" + release + "/position.txt");
      Formula draw = dev.formula("uniform = rand(); normal = randn()");
      draw.randomPosition(
          new RandomPosition(Long.parseLong(saved.get(0)), Long.parseLong(saved.get(1))));
      for (DType dtype : List.of(DType.FLOAT64, DType.FLOAT32)) {
        DeviceArray following = load(dev, release, "following-" + dtype);
        DeviceArray uniform = dev.array(dtype, 5);
        DeviceArray normal = dev.array(dtype, 5);
        for (int run = 0; run < 3; run++) {
          draw.bind("uniform", uniform).bind("normal", normal).run();
          assertArrayEquals(download(following.slice(run).slice(0)), download(uniform));
          // Logarithms and cosines round differently from one system to the next.
          double rounding = Types.isDouble(dtype) ? 1e-14 : 4e-6;
          assertArrayEquals(download(following.slice(run).slice(1)), download(normal), rounding);
        }
      }
    }
  }
}
