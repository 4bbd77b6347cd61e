package org.ndcl.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("host")
class DTypeTest {
  @ParameterizedTest
  @CsvSource({
    "float64, FLOAT64",
    "f8, FLOAT64",
    "d, FLOAT64",
    "float, FLOAT64",
    "f, FLOAT32",
    "<f2, FLOAT16",
    "F, COMPLEX64",
    "c16, COMPLEX128",
    "?, BOOL",
    "|b1, BOOL",
    "b, INT8",
    "B, UINT8",
    "int, INT64",
    "UINT16, UINT16"
  })
  void readsNumPysSpellings(String spelling, DType expected) {
    assertThat(DType.of(spelling)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "f16", ">f8", "object", "float128"})
  void refusesOthers(String spelling) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> DType.of(spelling))
        .withMessageContaining('"' + spelling + '"');
  }
}
