package org.ndcl.testing;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.ndcl.Device;

/** Gives JUnit one run of an {@link OnEachDevice} test for each device. */
final class DeviceRuns implements TestTemplateInvocationContextProvider {
  @Override
  public boolean supportsTestTemplate(ExtensionContext context) {
    return true;
  }

  @Override
  public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(
      ExtensionContext context) {
    return Device.all().stream().map(Run::new);
  }

  private record Run(Device device) implements TestTemplateInvocationContext {
    @Override
    public String getDisplayName(int invocationIndex) {
      return device.id();
    }

    @Override
    public List<Extension> getAdditionalExtensions() {
      return List.of(new DeviceExtension(device));
    }
  }
}
