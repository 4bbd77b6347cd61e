package org.ndcl.elementwise;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.ndcl.core.DType.BOOL;
import static org.ndcl.core.DType.COMPLEX64;
import static org.ndcl.core.DType.FLOAT16;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.core.DType.INT8;
import static org.ndcl.core.DType.UINT64;
import static org.ndcl.core.DType.UINT8;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.core.DTypeKind;
import org.ndcl.core.FloatInfo;
import org.ndcl.core.IntegerInfo;
import org.ndcl.support.Fixtures;

/** The dtype of every function for every mixture of operands, against NumPy. */
@Tag("host")
class ResultTypesTest {
  private static final String CODES = "?bhiqBHIQefdFD";
  private static final List<Object> SCALARS = List.of(true, 1, 1.0, Complex.of(0, 1));

  @Test
  void unaryFunctionsMatchNumPy() {
    for (String[] row : rows("1")) {
      StringBuilder codes = new StringBuilder();
      for (DType type : DType.values()) {
        codes.append(code(() -> Functions.callStatic(row[0], one(type)).eval().dtype()));
      }
      assertThat(codes).as(row[0]).hasToString(row[2]);
    }
  }

  @Test
  void binaryFunctionsMatchNumPyForArraysAndScalars() {
    for (String[] row : rows("2")) {
      StringJoiner table = new StringJoiner(" ");
      for (DType type : DType.values()) {
        StringBuilder codes = new StringBuilder();
        for (Object other : otherOperands()) {
          codes.append(code(() -> resultType(row[0], one(type), other)));
        }
        table.add(codes);
      }
      assertThat(table).as(row[0]).hasToString(row[2]);
    }
  }

  @Test
  void aScalarPromotesAlikeOnEitherSide() {
    for (DType type : DType.values()) {
      for (Object scalar : SCALARS) {
        assertThat(Nd.add(scalar, one(type)).dtype()).isEqualTo(one(type).add(scalar).dtype());
      }
    }
  }

  @Test
  void canCastMatchesNumPy() {
    StringJoiner table = new StringJoiner(" ");
    for (DType from : DType.values()) {
      StringBuilder digits = new StringBuilder();
      for (DType to : DType.values()) {
        digits.append(Nd.canCast(one(from), to) ? 1 : 0);
      }
      table.add(digits);
    }
    assertThat(table).hasToString(rows("0").get(0)[2]);
  }

  @Test
  void resultTypeLooksAtAllOperandsAtOnce() {
    assertThat(Nd.resultType(INT8, UINT8, FLOAT16)).isEqualTo(FLOAT16);
    assertThat(Nd.resultType(2.5, INT8, one(FLOAT32))).isEqualTo(FLOAT32);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Nd.resultType(1, 2.5))
        .withMessageContainingAll("resultType", "at least one");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Nd.resultType(INT8, "f4"))
        .withMessageContainingAll("resultType", "f4");
  }

  @Test
  void eachKindHoldsItsDtypes() {
    assertThat(Arrays.stream(DTypeKind.values()).map(ResultTypesTest::codesOf))
        .containsExactly("?", "bhiq", "BHIQ", "bhiqBHIQ", "efd", "FD", "bhiqBHIQefdFD");
    assertThat(Nd.isdtype(BOOL, DTypeKind.INTEGRAL, DTypeKind.BOOLEAN)).isTrue();
  }

  @Test
  void aDtypeIsAKindOfItsOwn() {
    assertThat(Nd.isdtype(INT8, INT8)).isTrue();
    assertThat(Nd.isdtype(INT8, BOOL, FLOAT16, INT8)).isTrue();
    assertThat(Nd.isdtype(INT8, BOOL, FLOAT16)).isFalse();
  }

  @Test
  void limitsAreNumPys() {
    assertThat(Nd.finfo(FLOAT16))
        .isEqualTo(new FloatInfo(16, 0.0009765625, 65504, -65504, 6.103515625e-05, FLOAT16));
    assertThat(Nd.finfo(one(COMPLEX64)))
        .isEqualTo(
            new FloatInfo(32, 0x1p-23, Float.MAX_VALUE, -Float.MAX_VALUE, 0x1p-126, FLOAT32));
    assertThat(Nd.finfo(FLOAT64).eps()).isEqualTo(0x1p-52);
    assertThat(Nd.iinfo(one(INT8)))
        .isEqualTo(new IntegerInfo(8, BigInteger.valueOf(127), BigInteger.valueOf(-128), INT8));
    assertThat(Nd.iinfo(UINT64).max()).hasToString("18446744073709551615");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Nd.finfo(INT8))
        .withMessageContainingAll("finfo", "INT8", "iinfo");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Nd.iinfo(BOOL))
        .withMessageContainingAll("iinfo", "BOOL");
  }

  /** Evaluating shows that the formula can be written for these types, too. */
  private static DType resultType(String function, NdArray x, Object other) {
    return switch (function) {
      case "resultType" -> Nd.resultType(x, other);
      case "where" -> Nd.where(one(BOOL), x, other).eval().dtype();
      case "clip" -> Nd.clip(x, other, other).eval().dtype();
      default -> Functions.callMethod(function, x, other).eval().dtype();
    };
  }

  private static List<Object> otherOperands() {
    List<Object> operands = new ArrayList<>();
    Arrays.stream(DType.values()).forEach(type -> operands.add(one(type)));
    operands.addAll(SCALARS);
    return operands;
  }

  private static String codesOf(DTypeKind kind) {
    StringBuilder codes = new StringBuilder();
    for (DType type : DType.values()) {
      codes.append(Nd.isdtype(type, kind) ? code(() -> type) : "");
    }
    return codes.toString();
  }

  private static String code(Supplier<DType> call) {
    try {
      DType type = call.get();
      return Arrays.stream(CODES.split("", 0)).filter(c -> DType.of(c) == type).findAny().get();
    } catch (IllegalArgumentException e) {
      return "-";
    }
  }

  private static List<String[]> rows(String arity) {
    List<String[]> rows =
        Fixtures.rows("result-types.txt").stream().filter(row -> row[1].equals(arity)).toList();
    assertThat(rows).isNotEmpty();
    return rows;
  }

  private static NdArray one(DType type) {
    return Nd.ones(1, type, Device.of("jvm"));
  }
}
