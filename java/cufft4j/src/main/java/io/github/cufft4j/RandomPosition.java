package io.github.cufft4j;

/**
 * How far a formula's random numbers have got. Save both numbers with a checkpoint, and give them
 * to {@link Formula#randomPosition(RandomPosition)} after a restart.
 *
 * @param seed the seed of the stream
 * @param runs how often the formula has run since it got that seed
 */
public record RandomPosition(long seed, long runs) {}
