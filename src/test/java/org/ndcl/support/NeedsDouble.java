package org.ndcl.support;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import org.junit.jupiter.api.extension.DynamicTestInvocationContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.opentest4j.MultipleFailuresError;
import org.opentest4j.TestAbortedException;

/**
 * Lets the suite run on a device without double precision: a test that fails only by ndcl's refusal
 * of that precision counts as aborted. {@code NoDoubleTest} checks that each refusal is due, and so
 * gets no such excuse.
 */
public final class NeedsDouble implements InvocationInterceptor {
  public static final String REFUSAL = "has no double precision, which";

  @Override
  public <T> T interceptTestClassConstructor(
      Invocation<T> invocation,
      ReflectiveInvocationContext<Constructor<T>> constructor,
      ExtensionContext context)
      throws Throwable {
    return excusing(invocation, context);
  }

  @Override
  public void interceptTestMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> method,
      ExtensionContext context)
      throws Throwable {
    excusing(invocation, context);
  }

  @Override
  public void interceptTestTemplateMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> method,
      ExtensionContext context)
      throws Throwable {
    excusing(invocation, context);
  }

  @Override
  public void interceptDynamicTest(
      Invocation<Void> invocation, DynamicTestInvocationContext test, ExtensionContext context)
      throws Throwable {
    excusing(invocation, context);
  }

  private static <T> T excusing(Invocation<T> invocation, ExtensionContext context)
      throws Throwable {
    try {
      return invocation.proceed();
    } catch (RuntimeException | AssertionError e) {
      if (isRefusal(e) && !context.getTags().contains("no-double")) {
        throw new TestAbortedException("needs double precision", e);
      }
      throw e;
    }
  }

  /** An assertion quotes the refusal if it expected another error, or watched a forked JVM. */
  private static boolean isRefusal(Throwable thrown) {
    if (thrown instanceof MultipleFailuresError several) {
      return several.getFailures().stream().allMatch(NeedsDouble::isRefusal);
    }
    return String.valueOf(thrown.getMessage()).contains(REFUSAL)
        || (thrown.getCause() != null && isRefusal(thrown.getCause()));
  }
}
