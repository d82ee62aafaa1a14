package io.github.cufft4j.examples;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Line2D;
import java.awt.geom.Path2D;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import javax.imageio.ImageIO;

/**
 * Draws energy against wavenumber, on logarithmic axes. It has no labels, since servers lack fonts.
 */
final class SpectrumChart {
  private static final int WIDTH = 640;
  private static final int HEIGHT = 480;
  private static final int MARGIN = 20;
  private static final int DECADES = 16;

  private SpectrumChart() {}

  static void write(double[] energy, Path file) throws IOException {
    BufferedImage image = new BufferedImage(WIDTH, HEIGHT, BufferedImage.TYPE_INT_RGB);
    Graphics2D pen = image.createGraphics();
    pen.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
    pen.fillRect(0, 0, WIDTH, HEIGHT);
    pen.setColor(Color.LIGHT_GRAY);
    for (int decade = 0; decade <= DECADES; decade += 2) {
      pen.draw(new Line2D.Double(MARGIN, down(-decade), WIDTH - MARGIN, down(-decade)));
    }
    for (int k = 1; k <= energy.length; k *= 2) {
      pen.draw(new Line2D.Double(across(k, energy), MARGIN, across(k, energy), HEIGHT - MARGIN));
    }

    pen.setColor(new Color(16, 42, 110));
    pen.setStroke(new BasicStroke(2));
    Path2D curve = new Path2D.Double();
    for (int k = 1; k < energy.length; k++) {
      if (Math.log10(energy[k]) >= -DECADES) {
        double x = across(k, energy);
        double y = down(Math.log10(energy[k]));
        curve.append(new Line2D.Double(x, y, x, y), true);
        pen.fill(new Ellipse2D.Double(x - 4, y - 4, 8, 8));
      }
    }
    pen.draw(curve);
    ImageIO.write(image, "png", file.toFile());
    System.out.printf(
        "Wrote %s: grid lines at k = 1, 2, 4, ... and, from the top, at E = 1, 1e-2, 1e-4, ...%n",
        file);
  }

  private static double across(int k, double[] energy) {
    return MARGIN + (WIDTH - 2 * MARGIN) * Math.log(k) / Math.log(energy.length);
  }

  private static double down(double exponent) {
    return MARGIN - (HEIGHT - 2 * MARGIN) * exponent / DECADES;
  }
}
