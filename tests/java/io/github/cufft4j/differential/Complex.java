package io.github.cufft4j.differential;

record Complex(double re, double im) {
  static Complex of(double re) {
    return new Complex(re, 0);
  }

  static Complex turned(double turns) {
    return new Complex(Math.cos(2 * Math.PI * turns), Math.sin(2 * Math.PI * turns));
  }

  Complex plus(Complex other) {
    return new Complex(re + other.re, im + other.im);
  }

  Complex times(Complex other) {
    return new Complex(re * other.re - im * other.im, re * other.im + im * other.re);
  }

  Complex times(double factor) {
    return new Complex(re * factor, im * factor);
  }

  Complex minus(Complex other) {
    return plus(other.times(-1));
  }

  Complex over(Complex other) {
    return times(other.conjugate()).times(1 / other.abs2());
  }

  double abs2() {
    return re * re + im * im;
  }

  Complex conjugate() {
    return new Complex(re, -im);
  }
}
