package org.ndcl.support;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.params.provider.AnnotationBasedArgumentsProvider;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.ArgumentsSource;
import org.junit.jupiter.params.support.ParameterDeclarations;

/** As {@code CsvSource}, for rows that are a {@link Sweep}. Its sample is every third row. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@ArgumentsSource(SweepSource.Rows.class)
public @interface SweepSource {
  String[] value();

  /** Provides the rows that this run takes. */
  final class Rows extends AnnotationBasedArgumentsProvider<SweepSource> {
    @Override
    protected Stream<Arguments> provideArguments(
        ParameterDeclarations parameters, ExtensionContext context, SweepSource source) {
      return Sweep.every(3, List.of(source.value())).stream()
          .map(row -> Arguments.of((Object[]) row.split(", *", -1)));
    }
  }
}
