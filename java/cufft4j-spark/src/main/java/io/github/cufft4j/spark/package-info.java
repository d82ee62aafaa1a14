/**
 * Runs the members of an ensemble on the GPUs of an Apache Spark cluster. Start at {@link
 * io.github.cufft4j.spark.Ensemble}.
 */
package io.github.cufft4j.spark;
