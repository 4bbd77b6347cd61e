package org.ndcl.grad.tables;

import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.grad.GradientTable;

final class ElementwiseTable extends GradientTable {
  @Override
  protected void list() {
    arithmetic();
    transcendental();
    piecewise();
    inPlace();
    constants();
  }

  private void arithmetic() {
    binary("add", NdArray::add);
    binary("subtract", NdArray::subtract);
    binary("multiply", NdArray::multiply);
    binary("divide", NdArray::divide);
    binary("pow", NdArray::pow);
    differentiable(
        "pow",
        x -> Stream.of(2, 0.5, -1, 3, 4, -2, -0.5, 1.5, -1.5, 0, 1, 7).map(x::pow).toList(),
        2);
    differentiable("pow", x -> Stream.of(2, 0.5, -1, 3, 8).map(complex(x)::pow).toList(), 4);
    differentiable("multiply add", x -> x.multiply(x).add(x.get(":, :1")).multiply(Nd.arange(4)));
    unary("negative", NdArray::negative);
    unary("positive", NdArray::positive);
    unary("square", NdArray::square);
    unary("reciprocal", NdArray::reciprocal);
    unary("sqrt", NdArray::sqrt);
    unary("conj", NdArray::conj);
    unary("real", NdArray::real);
    differentiable("imag", x -> complex(x).square().imag(), 8);
    differentiable(
        "real imag",
        x -> {
          NdArray z = complex(x);
          NdArray before = z.square();
          z.imag().multiplyInPlace(z.real().flip());
          z.real().get("1:").assign(x.get(":2"));
          return List.of(before, z.exp());
        },
        6);
    differentiable(
        "real imag",
        x -> {
          NdArray z = complex(x);
          z.real().at(new int[] {1, 1}).add(z.imag().get(new int[] {2, 0}));
          return List.of(z, Nd.sort(z.imag()), Nd.dot(z.real(), z.imag()));
        },
        6);
    differentiable("angle", x -> complex(x).angle(), 8);
    differentiable(
        "ldexp frexp", x -> List.of(x.ldexp(Nd.arange(4)), x.frexp().mantissa().square()));
    differentiable("cbrt", x -> x.subtract(0.5).cbrt());
    differentiable("hypot", x -> first(x).hypot(second(x)), 8);
    differentiable("degrees radians", x -> List.of(x.degrees(), x.radians()));
  }

  private void transcendental() {
    unary("exp", NdArray::exp);
    unary("exp2", NdArray::exp2);
    unary("expm1", NdArray::expm1);
    unary("log", NdArray::log);
    unary("log2", NdArray::log2);
    unary("log10", NdArray::log10);
    unary("log1p", NdArray::log1p);
    unary("sin", NdArray::sin);
    unary("cos", NdArray::cos);
    unary("tan", NdArray::tan);
    unary("sinc", NdArray::sinc);
    differentiable("sinc", x -> x.subtract(x.get(0)).multiply(0.05).sinc(), 4);
    unary("asin", NdArray::asin);
    unary("acos", NdArray::acos);
    unary("atan", NdArray::atan);
    unary("sinh", NdArray::sinh);
    unary("cosh", NdArray::cosh);
    unary("tanh", NdArray::tanh);
    unary("asinh", NdArray::asinh);
    unary("atanh", NdArray::atanh);
    differentiable("acosh", x -> List.of(x.add(1).acosh(), complex(x).acosh()), 8);
    differentiable("erf", NdArray::erf);
    differentiable("atan2", x -> first(x).subtract(0.5).atan2(second(x).subtract(0.5)), 8);
    differentiable(
        "logaddexp", x -> List.of(first(x).logaddexp(second(x)), x.logaddexp(x.multiply(1))), 8);
  }

  private void piecewise() {
    differentiable("abs", x -> List.of(x.subtract(0.5).abs(), complex(x).abs()), 8);
    differentiable("sign", x -> List.of(x.subtract(0.5).sign(), complex(x).sign()), 8);
    binary("minimum", NdArray::minimum);
    binary("maximum", NdArray::maximum);
    differentiable(
        "clip", x -> List.of(x.clip(0.4, 0.7), x.clip(x.get(0), null), x.clip(null, x.get(1))));
    differentiable("where", x -> Nd.where(x.greater(0.5), x.subtract(0.5).log(), x.get(0)));
    differentiable("remainder", x -> first(x).subtract(0.5).multiply(9).remainder(second(x)), 8);
    differentiable("fmod", x -> first(x).subtract(0.5).multiply(9).fmod(second(x)), 8);
    differentiable(
        "fmin fmax",
        x -> List.of(x.subtract(0.5).sqrt().fmin(x), x.fmax(x.get(0).subtract(0.5).sqrt())));
    differentiable("heaviside", x -> List.of(x.floor().heaviside(x), x.subtract(0.5).heaviside(x)));
    differentiable(
        "select",
        x ->
            Nd.select(
                List.of(x.greater(0.7), x.greater(0.5)),
                List.of(x.sin(), x.subtract(0.5).log()),
                x.get(0)));
    differentiable("copysign", x -> first(x).subtract(0.5).copysign(second(x).subtract(0.6)), 12);
    differentiable("nextafter", x -> x.nextafter(x.get(0).add(1)));
    differentiable("nanToNum", x -> x.subtract(0.5).sqrt().nanToNum());
  }

  private void inPlace() {
    differentiable("addInPlace", x -> x.addInPlace(x.get("::-1")));
    differentiable("subtractInPlace", x -> List.of(x.get("1:").subtractInPlace(x.get(":-1")), x));
    differentiable(
        "multiplyInPlace",
        x -> List.of(x.get(":, ::2").multiplyInPlace(x.get(0, 1)), x.multiplyInPlace(x)));
    differentiable("divideInPlace", x -> x.divideInPlace(x.sum(0)));
    differentiable("powInPlace", x -> List.of(x.get(0).powInPlace(x.get(1)), x.powInPlace(2)));
    differentiable("remainderInPlace", x -> x.remainderInPlace(0.25));
    constant("floorDivideInPlace", x -> x.floorDivideInPlace(0.25));
    constant(
        "bitwiseAndInPlace bitwiseOrInPlace bitwiseXorInPlace",
        x -> whole(x).bitwiseAndInPlace(7).bitwiseOrInPlace(8).bitwiseXorInPlace(1));
    constant(
        "bitwiseLeftShiftInPlace bitwiseRightShiftInPlace",
        x -> whole(x).bitwiseLeftShiftInPlace(2).bitwiseRightShiftInPlace(1));
  }

  private void constants() {
    constant("floor ceil trunc round", x -> List.of(x.floor(), x.ceil(), x.trunc(), x.round()));
    constant("round", x -> x.round(1));
    constant("gcd lcm bitwiseCount", x -> whole(x).gcd(12).lcm(5).bitwiseCount());
    constant("floorDivide", x -> x.floorDivide(x.get(0).multiply(0.37)));
    constant("equal notEqual isclose", x -> List.of(x.equal(x), x.notEqual(0), x.isclose(x)));
    constant(
        "less lessEqual greater greaterEqual",
        x -> List.of(x.less(1), x.lessEqual(1), x.greater(0), x.greaterEqual(0)));
    constant(
        "isnan isinf isfinite signbit",
        x -> List.of(x.isnan(), x.isinf(), x.isfinite(), x.signbit()));
    constant(
        "logicalAnd logicalOr logicalXor logicalNot",
        x -> List.of(x.logicalAnd(x), x.logicalOr(x), x.logicalXor(x), x.logicalNot()));
    constant(
        "bitwiseAnd bitwiseOr bitwiseXor bitwiseInvert",
        x -> whole(x).bitwiseAnd(7).bitwiseOr(8).bitwiseXor(1).bitwiseInvert());
    constant(
        "bitwiseLeftShift bitwiseRightShift",
        x -> whole(x).bitwiseLeftShift(2).bitwiseRightShift(1));
  }

  /** On real numbers, on complex ones, and on both axes, where complex formulas pick constants. */
  private void unary(String name, UnaryOperator<NdArray> f) {
    differentiable(
        name,
        x ->
            List.of(
                f.apply(x),
                f.apply(complex(x)),
                f.apply(x.multiply(Complex.of(1, 0))),
                f.apply(x.multiply(Complex.of(0, 1)))),
        6);
  }

  private void binary(String name, BinaryOperator<NdArray> f) {
    differentiable(
        name,
        x ->
            List.of(f.apply(x.get("1:"), x.get(0)), f.apply(first(complex(x)), second(complex(x)))),
        4,
        2);
  }

  private static NdArray whole(NdArray x) {
    return x.multiply(100).astype(DType.INT32);
  }
}
