package io.github.cufft4j;

/** The library's few lines in the application's log. */
final class Log {
  private Log() {}

  /** The text follows the library's name. */
  static void warn(String text) {
    System.getLogger(Log.class.getPackageName())
        .log(System.Logger.Level.WARNING, "cufft4j " + text);
  }
}
