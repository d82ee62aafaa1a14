package io.github.cufft4j;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs a test with a fresh {@link Device} of each kind that is present, and closes it after. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@Tag("gpu")
@ParameterizedTest(name = "{0}")
@MethodSource("io.github.cufft4j.Backends#all")
public @interface OnEveryBackend {}
