package org.ndcl.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("host")
class ShapeTest {
  @Test
  void printsAsPythonDoes() {
    assertThat(Shape.of()).hasToString("()");
    assertThat(Shape.of(3)).hasToString("(3,)");
    assertThat(Shape.of(2, 3)).hasToString("(2, 3)");
  }

  @Test
  void isAValueOnBothSidesOfTheInlineLimit() {
    Shape grown = Shape.of();
    for (int ndim = 1; ndim <= 7; ndim++) {
      long[] dimensions = LongStream.rangeClosed(1, ndim).toArray();
      Shape shape = Shape.of(dimensions);
      assertThat(shape.remove(-1)).isEqualTo(grown).isNotEqualTo(shape);
      grown = grown.append(ndim);
      assertThat(shape.toArray()).isEqualTo(dimensions);
      dimensions[ndim - 1] = 0;
      assertThat(shape).isEqualTo(grown).hasSameHashCodeAs(grown).isNotEqualTo(shape.with(-1, 9));
      assertThat(shape.get(-1)).isEqualTo(ndim);
    }
    assertThat(grown.size()).isEqualTo(5040);
    assertThat(Shape.of(0)).isNotEqualTo(Shape.of());
    assertThat(Shape.of().size()).isEqualTo(1);
  }

  @Test
  void editsReturnNewShapes() {
    Shape shape = Shape.of(2, 3, 4);
    assertThat(shape.insert(1, 9)).isEqualTo(Shape.of(2, 9, 3, 4));
    assertThat(shape.insert(-1, 9)).isEqualTo(Shape.of(2, 3, 4, 9));
    assertThat(shape.remove(0)).isEqualTo(Shape.of(3, 4));
    assertThat(shape.swap(0, -1)).isEqualTo(Shape.of(4, 3, 2));
    assertThatIndexOutOfBoundsException().isThrownBy(() -> shape.get(3));
    assertThatIndexOutOfBoundsException().isThrownBy(() -> shape.insert(4, 1));
  }

  @Test
  void refusesWhatNoArrayCanBe() {
    assertThat(Shape.of(new long[64]).ndim()).isEqualTo(64);
    assertThatIllegalArgumentException().isThrownBy(() -> Shape.of(new long[65]));
    assertThatIllegalArgumentException().isThrownBy(() -> Shape.of(2, -1));
    assertThatIllegalArgumentException().isThrownBy(() -> Shape.of(1L << 62, 2));
    assertThatIllegalArgumentException().isThrownBy(() -> Shape.of(0, 1L << 32, 1L << 32));
  }
}
