package org.ndcl.internal.backend;

import static org.ndcl.internal.ir.math.StandardVariates.exponential;
import static org.ndcl.internal.ir.math.StandardVariates.normals;
import static org.ndcl.internal.ir.math.StandardVariates.uniform;

import java.util.ArrayList;
import java.util.List;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.PerDType;
import org.ndcl.internal.ir.Program;
import org.ndcl.internal.ir.ProgramBuilder;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;

/** How random words become elements, one for one. {@code docs/random.md} has the formulas. */
public sealed interface Distribution {
  /** The size of a word, 32 or 64, for elements of a type. */
  int wordBits(DType type);

  /** The {@code span} integers from {@code low} on. The span is unsigned, and not 0. */
  record Discrete(long low, long span) implements Distribution {
    @Override
    public int wordBits(DType type) {
      return isNarrow() ? Integer.SIZE : Long.SIZE;
    }

    /**
     * A word is rejected if the low half of its product with the span is less than this. As many
     * words are then left for each integer (Lemire, 2019).
     */
    public long threshold() {
      return isNarrow() ? (1L << Integer.SIZE) % span : Long.remainderUnsigned(-span, span);
    }

    private boolean isNarrow() {
      return span >>> Integer.SIZE == 0;
    }
  }

  /**
   * {@code shift + scale * x} for a standard {@code x}, and for a uniform one at most {@code
   * ceiling}. The parameters and each step are rounded to the elements' type, which is FLOAT32 or
   * FLOAT64.
   */
  record Continuous(Law law, double shift, double scale, double ceiling) implements Distribution {
    public Continuous(Law law, double shift, double scale) {
      this(law, shift, scale, Double.POSITIVE_INFINITY);
    }

    @Override
    public int wordBits(DType type) {
      return Byte.SIZE * type.itemSize();
    }

    /**
     * The program from two words, which are its states, to their two elements. Normals need an even
     * word and the next; for the other laws any two will do.
     */
    public Program program(DType type) {
      return law.programs.get(type).with(bits(shift, type), bits(scale, type), bits(ceiling, type));
    }

    private static long bits(double value, DType type) {
      return Scalar.ofComplex(value, 0, type).real();
    }
  }

  /** The standard continuous distributions. */
  enum Law {
    UNIFORM,
    EXPONENTIAL,
    NORMAL;

    @SuppressWarnings("ImmutableEnumChecker") // A cache of immutable values.
    private final PerDType<Program> programs = new PerDType<>(this::program);

    private Program program(DType type) {
      ProgramBuilder builder = new ProgramBuilder(type);
      Term first = builder.state(Kind.bitsType(type), 0);
      Term second = builder.state(Kind.bitsType(type), 1);
      Term shift = builder.parameter(type).real();
      Term scale = builder.parameter(type).real();
      Term ceiling = builder.parameter(type).real();
      List<Term> elements = new ArrayList<>();
      for (Term standard : variates(first, second)) {
        Term element = shift.plus(scale.times(standard));
        elements.add(this == UNIFORM ? element.apply(Op.MINIMUM, ceiling) : element);
      }
      return builder.build(elements);
    }

    private List<Term> variates(Term first, Term second) {
      return switch (this) {
        case UNIFORM -> List.of(uniform(first), uniform(second));
        case EXPONENTIAL -> List.of(exponential(first), exponential(second));
        case NORMAL -> normals(first, second);
      };
    }
  }
}
