package org.ndcl.testing;

import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.Scope;
import org.ndcl.internal.backend.KernelsOnly;

/** Surrounds one run of a test with a default device, {@link KernelsOnly} and a scope. */
final class DeviceExtension
    implements BeforeEachCallback, AfterEachCallback, InvocationInterceptor, ParameterResolver {
  private record Opened(Thread thread, Device.Use use, KernelsOnly kernels, Scope scope) {}

  private final Device device;

  /** Stays null if an earlier extension fails, although JUnit then calls {@link #afterEach}. */
  private @Nullable Opened opened;

  DeviceExtension(Device device) {
    this.device = device;
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    opened = new Opened(Thread.currentThread(), device.use(), KernelsOnly.open(), Nd.scope());
  }

  @Override
  public void afterEach(ExtensionContext context) {
    if (opened != null) {
      try (Device.Use use = opened.use;
          KernelsOnly kernels = opened.kernels) {
        opened.scope.close();
      }
    }
  }

  @Override
  public void interceptBeforeEachMethod(
      Invocation<Void> call, ReflectiveInvocationContext<Method> method, ExtensionContext context)
      throws Throwable {
    proceedOnDevice(call);
  }

  @Override
  public void interceptTestTemplateMethod(
      Invocation<Void> call, ReflectiveInvocationContext<Method> method, ExtensionContext context)
      throws Throwable {
    proceedOnDevice(call);
  }

  @Override
  public void interceptAfterEachMethod(
      Invocation<Void> call, ReflectiveInvocationContext<Method> method, ExtensionContext context)
      throws Throwable {
    proceedOnDevice(call);
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == Device.class;
  }

  @Override
  public Device resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return device;
  }

  /** Sets up all but the scope again if a timeout has moved the method to another thread. */
  private void proceedOnDevice(Invocation<Void> call) throws Throwable {
    if (opened != null && opened.thread.equals(Thread.currentThread())) {
      call.proceed();
      return;
    }
    try (Device.Use use = device.use();
        KernelsOnly kernels = KernelsOnly.open()) {
      call.proceed();
    }
  }
}
