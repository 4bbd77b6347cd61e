package org.ndcl.core;

/** Which of a Fourier transform of {@code n} points and its inverse is scaled. */
public enum FftNorm {
  /** The inverse is divided by {@code n}. This is the default. */
  BACKWARD,
  /** Both are divided by the square root of {@code n}, so that they keep a vector's length. */
  ORTHO,
  /** The forward transform is divided by {@code n}. */
  FORWARD
}
