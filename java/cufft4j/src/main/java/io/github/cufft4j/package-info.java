/**
 * Fourier transforms on the GPU, or on the CPU where there is none. Start at {@link
 * io.github.cufft4j.Device}.
 *
 * <p>The conventions are NumPy's: shapes are row-major, complex numbers are interleaved, and the
 * forward transform has a minus sign.
 *
 * <p>Any thread may call anything. A bad argument throws {@link IllegalArgumentException} or {@link
 * NullPointerException} before anything is written, use after close throws {@link
 * IllegalStateException}, and a failure of the device throws {@link
 * io.github.cufft4j.DeviceException}.
 */
package io.github.cufft4j;
