package org.ndcl.arrange;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.ndcl.Fft;
import org.ndcl.Generator;
import org.ndcl.Linalg;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.DType;
import org.ndcl.core.LinalgException;
import org.ndcl.core.Shape;
import org.ndcl.support.Overloads;

/** Java loops read heap arrays in place, and a view's may be of another type than its dtype's. */
@Tag("host")
@Tag("full")
class ReinterpretedArgumentsTest {
  @ParameterizedTest
  @CsvSource({"FLOAT64, INT8", "FLOAT32, COMPLEX64", "INT16, FLOAT64", "COMPLEX64, FLOAT64"})
  void eachFunctionOfArraysGivesForAViewWhatItGivesForACopy(DType type, DType storage) {
    NdArray copy = Generator.of(1).uniform(0, 20, Shape.of(20, 20)).astype(type);
    NdArray view = copy.view(storage).copy().view(type);
    List<Method> functions =
        Stream.of(Nd.class, Linalg.class, Fft.class)
            .flatMap(owner -> Arrays.stream(owner.getMethods()))
            .filter(each -> Modifier.isStatic(each.getModifiers()) && takesOnlyArrays(each))
            .filter(each -> !each.getName().equals("emptyLike"))
            .toList();
    assertThat(functions).hasSizeGreaterThan(100);
    for (Method function : functions) {
      for (String part : List.of("...", "3, 1:")) {
        try (Scope scope = Nd.scope()) {
          assertThat(call(function, view.get(part)))
              .as("%s of %s", function, part)
              .isEqualTo(call(function, copy.get(part)));
        }
      }
    }
  }

  private static boolean takesOnlyArrays(Method function) {
    return function.getParameterCount() > 0
        && List.of(NdArray.class, Object.class).containsAll(List.of(function.getParameterTypes()));
  }

  private static Object call(Method function, NdArray x) {
    try {
      List<Object> arguments = Collections.nCopies(function.getParameterCount(), x);
      Object result =
          Overloads.call(function.getDeclaringClass(), function.getName(), null, arguments);
      return result.toString();
    } catch (IllegalArgumentException | IndexOutOfBoundsException | LinalgException e) {
      return e.getClass();
    }
  }
}
