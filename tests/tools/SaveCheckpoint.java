import io.github.cufft4j.DType;
import io.github.cufft4j.Device;
import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Formula;
import io.github.cufft4j.RandomPosition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Saves what ReleasedCheckpointsTest reads. Run it once for each release, with that release's jar:
 *
 * <pre>java -cp JAR tests/tools/SaveCheckpoint.java tests/resources/checkpoints/COMMIT</pre>
 */
final class SaveCheckpoint {
  private SaveCheckpoint() {}

  public static void main(String[] args) throws IOException {
    Path folder = Files.createDirectories(Path.of(args[0]));
    try (Device dev = Device.openCpu()) {
      for (DType dtype : DType.values()) {
        DeviceArray x = dev.array(dtype, 2, 3);
        String value = "(3 * index(0) + index(1) + 1) / 8";
        dev.formula("x = " + value + (dtype.isComplex() ? " * complex(1, -2)" : "")).bind("x", x).run();
        x.saveNpy(folder.resolve(dtype + ".npy"));
      }
      DeviceArray wide = dev.array(DType.FLOAT64, 3, 2, 5);
      DeviceArray narrow = dev.array(DType.FLOAT32, 3, 2, 5);
      Formula draw = dev.formula("uniform = rand(); normal = randn()");
      draw.bind("uniform", wide.slice(0, 1)).bind("normal", wide.slice(1, 2));
      dev.seed(7);
      for (int run = 0; run < 40; run++) {
        draw.run();
      }
      RandomPosition position = draw.randomPosition();
      Files.writeString(folder.resolve("position.txt"), position.seed() + "\n" + position.runs() + "\n");
      for (DeviceArray following : new DeviceArray[] {wide, narrow}) {
        for (int run = 0; run < 3; run++) {
          draw.bind("uniform", following.slice(run).slice(0)).bind("normal", following.slice(run).slice(1)).run();
        }
        following.saveNpy(folder.resolve("following-" + following.dtype() + ".npy"));
      }
    }
  }
}
