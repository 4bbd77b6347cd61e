package org.ndcl.core;

import java.math.BigInteger;

/**
 * The limits of an integer type, from {@code Nd.iinfo}. No {@code long} holds the largest {@link
 * DType#UINT64}, so they are {@code BigInteger}s, which serve as scalar operands too.
 *
 * @param bits the size of a number in bits
 * @param max the largest number
 * @param min the smallest number
 * @param dtype the type that is described
 */
public record IntegerInfo(int bits, BigInteger max, BigInteger min, DType dtype) {}
