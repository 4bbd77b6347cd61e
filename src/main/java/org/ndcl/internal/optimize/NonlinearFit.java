package org.ndcl.internal.optimize;

import java.util.Arrays;
import java.util.Locale;
import org.apache.commons.math3.exception.ConvergenceException;
import org.apache.commons.math3.exception.MaxCountExceededException;
import org.apache.commons.math3.fitting.leastsquares.LeastSquaresBuilder;
import org.apache.commons.math3.fitting.leastsquares.LeastSquaresProblem;
import org.apache.commons.math3.fitting.leastsquares.LeastSquaresProblem.Evaluation;
import org.apache.commons.math3.fitting.leastsquares.LevenbergMarquardtOptimizer;
import org.apache.commons.math3.fitting.leastsquares.ValueAndJacobianFunction;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.DiagonalMatrix;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.RealVector;
import org.apache.commons.math3.linear.SingularValueDecomposition;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.LinalgException;

/**
 * Non-linear least squares by Commons Math's Levenberg-Marquardt method. That stops wherever its
 * steps become short, so each of its answers is checked: no change of the parameters may explain a
 * part of the residuals that is more than rounding.
 */
public final class NonlinearFit {
  /** The best parameters, and their covariance as the residuals estimate it. */
  public record Result(RealVector parameters, RealMatrix covariance) {}

  /** The limit on the first step in each attempt. A long one can land on a plateau. */
  private static final double[] FIRST_STEPS = {100, 1, 0.01};

  private static final int MAX_REFINEMENTS = 8;

  private final LeastSquaresProblem problem;
  private final double dataNorm;
  private final double epsilon;

  /** {@code epsilon} is that of the model's arithmetic. */
  public NonlinearFit(
      ValueAndJacobianFunction model, double[] y, double[] start, double epsilon, int limit) {
    this.problem =
        new LeastSquaresBuilder()
            .model(model)
            .lazyEvaluation(true)
            .target(y)
            .start(start)
            .maxIterations(limit)
            .maxEvaluations(Integer.MAX_VALUE)
            .build();
    this.dataNorm = new ArrayRealVector(y, false).getNorm();
    this.epsilon = epsilon;
  }

  public Result solve() {
    String reason = "";
    for (double firstStep : FIRST_STEPS) {
      double tolerance = 4 * epsilon;
      try {
        RealVector end =
            new LevenbergMarquardtOptimizer(
                    firstStep, tolerance, tolerance, tolerance, Double.MIN_NORMAL)
                .optimize(problem)
                .getPoint();
        Linearised fit = refine(end);
        if (fit == null) {
          reason = "the data do not determine every parameter at " + describe(end);
        } else if (fit.isStationary() && fit.isWithinStandardError()) {
          return new Result(fit.parameters, fit.covariance());
        } else {
          reason = "the residuals stopped falling at " + describe(end) + ", which is no minimum";
        }
      } catch (MaxCountExceededException e) {
        reason = "it reached maxIterations, " + e.getMax();
      } catch (ConvergenceException e) {
        reason = "the model's derivatives are not finite";
      }
    }
    throw new LinalgException(
        "curveFit: did not converge: "
            + reason
            + "; give a better p0, or a model with fewer parameters"
            + (epsilon > Math.ulp(1.0) ? ", or use FLOAT64" : ""));
  }

  /** Gauss-Newton steps go on where rounding hides the fall of the sum of squares. */
  private @Nullable Linearised refine(RealVector parameters) {
    Linearised fit = linearise(parameters);
    for (int i = 0; fit != null && fit.isStationary() && i < MAX_REFINEMENTS; i++) {
      Linearised next = linearise(fit.parameters.add(fit.inverse.operate(fit.explained)));
      if (next == null
          || !(next.explained.getNorm() < 0.9 * fit.explained.getNorm())
          || next.residual > fit.residual + fit.rounding) {
        break;
      }
      fit = next;
    }
    return fit;
  }

  /** Null where the Jacobian, with columns of length 1, is singular or not finite. */
  private @Nullable Linearised linearise(RealVector parameters) {
    Evaluation at = problem.evaluate(parameters);
    RealMatrix jacobian = at.getJacobian();
    double[] norms = new double[parameters.getDimension()];
    Arrays.setAll(norms, j -> jacobian.getColumnVector(j).getNorm());
    if (!Arrays.stream(norms).allMatch(norm -> norm > 0 && Double.isFinite(norm))) {
      return null;
    }
    for (int j = 0; j < norms.length; j++) {
      jacobian.setColumnVector(j, jacobian.getColumnVector(j).mapDivide(norms[j]));
    }
    SingularValueDecomposition svd = new SingularValueDecomposition(jacobian);
    if (svd.getInverseConditionNumber() <= 4 * epsilon) {
      return null;
    }
    RealVector residuals = at.getResiduals();
    double magnitude = dataNorm + new ArrayRealVector(norms).ebeMultiply(parameters).getL1Norm();
    return new Linearised(
        parameters,
        reciprocals(norms).multiply(svd.getV()).multiply(reciprocals(svd.getSingularValues())),
        svd.getU().preMultiply(residuals),
        residuals.getNorm(),
        16 * epsilon * magnitude,
        residuals.getDimension() - norms.length);
  }

  private static RealMatrix reciprocals(double[] diagonal) {
    return new DiagonalMatrix(Arrays.stream(diagonal).map(d -> 1 / d).toArray());
  }

  private static String describe(RealVector parameters) {
    return Arrays.stream(parameters.toArray())
        .mapToObj(p -> String.format(Locale.ROOT, "%.6g", p))
        .toList()
        .toString();
  }

  /**
   * The linear problem at one point.
   *
   * @param inverse turns {@code explained} into a change of the parameters
   * @param explained the residuals in an orthonormal basis of the Jacobian's columns
   * @param residual the norm of the residuals
   * @param rounding bounds the error of that norm
   */
  private record Linearised(
      RealVector parameters,
      RealMatrix inverse,
      RealVector explained,
      double residual,
      double rounding,
      int degreesOfFreedom) {
    boolean isStationary() {
      double limit = 1e-5 * residual + Math.sqrt(rounding) * Math.sqrt(residual + rounding);
      return explained.getNorm() <= limit;
    }

    /** In single precision, rounding can stall a search in a long valley far from its end. */
    boolean isWithinStandardError() {
      return residual <= rounding
          || explained.getNorm() <= residual / Math.sqrt(degreesOfFreedom) + rounding / 16;
    }

    RealMatrix covariance() {
      RealMatrix factor = inverse.scalarMultiply(residual / Math.sqrt(degreesOfFreedom));
      return degreesOfFreedom > 0
          ? factor.multiply(factor.transpose())
          : inverse.scalarAdd(Double.POSITIVE_INFINITY);
    }
  }
}
