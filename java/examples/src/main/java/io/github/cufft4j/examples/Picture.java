package io.github.cufft4j.examples;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import javax.imageio.ImageIO;

/** Draws a field from blue through white to red, with its first row at the bottom. */
final class Picture {
  private static final int[][] COLOURS = {
    {16, 42, 110}, {70, 140, 205}, {247, 247, 244}, {226, 110, 70}, {120, 12, 36}
  };

  private Picture() {}

  static void write(double[] field, int width, Path file) throws IOException {
    DoubleSummaryStatistics range = Arrays.stream(field).summaryStatistics();
    write(field, width, range.getMin(), range.getMax(), file);
  }

  static void write(double[] field, int width, double low, double high, Path file)
      throws IOException {
    int height = field.length / width;
    BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
    for (int i = 0; i < field.length; i++) {
      image.setRGB(i % width, height - 1 - i / width, colour((field[i] - low) / (high - low)));
    }
    ImageIO.write(image, "png", file.toFile());
    System.out.println("Wrote " + file);
  }

  private static int colour(double fraction) {
    double position = Math.max(0, Math.min(1, fraction)) * (COLOURS.length - 1);
    int below = Math.min((int) position, COLOURS.length - 2);
    int rgb = 0;
    for (int channel = 0; channel < 3; channel++) {
      int from = COLOURS[below][channel];
      rgb =
          (rgb << 8)
              | (int) Math.round(from + (position - below) * (COLOURS[below + 1][channel] - from));
    }
    return rgb;
  }
}
