package org.ndcl.core;

/** A family of dtypes, for {@code Nd.isdtype}. */
public enum DTypeKind {
  /** {@link DType#BOOL} alone; the standard's {@code "bool"}. */
  BOOLEAN,
  /** {@link DType#INT8} to {@link DType#INT64}. */
  SIGNED_INTEGER,
  /** {@link DType#UINT8} to {@link DType#UINT64}. */
  UNSIGNED_INTEGER,
  /** The signed and the unsigned integers. */
  INTEGRAL,
  /** {@link DType#FLOAT16} to {@link DType#FLOAT64}. */
  REAL_FLOATING,
  /** {@link DType#COMPLEX64} and {@link DType#COMPLEX128}. */
  COMPLEX_FLOATING,
  /** Every dtype but {@link DType#BOOL}. */
  NUMERIC
}
