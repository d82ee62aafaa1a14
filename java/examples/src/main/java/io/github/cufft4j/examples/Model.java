package io.github.cufft4j.examples;

import io.github.cufft4j.DeviceArray;
import io.github.cufft4j.Recording;

/** A model whose whole step is one recording. */
public interface Model {
  /** Records the step that goes on from the present state. */
  Recording recordStep();

  /** The main unknown. */
  DeviceArray state();
}
