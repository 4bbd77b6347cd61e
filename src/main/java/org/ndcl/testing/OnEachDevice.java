package org.ndcl.testing;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.ExtendWith;
import org.ndcl.Device;
import org.ndcl.Scope;

/**
 * Takes the place of {@code @Test}, and runs a JUnit 5 test once for each of {@link Device#all()}.
 *
 * <pre>{@code
 * @OnEachDevice
 * void sums(Device device) {
 *   assumeTrue(device.supports(FLOAT64));
 *   assertThat(Nd.ones(2, 3).sum(0)).hasDevice(device).isEqualTo(new int[] {2, 2, 2});
 * }
 * }</pre>
 *
 * <p>Each run is named by its device's {@link Device#id() id}. From before the first {@code
 * BeforeEach} method until after the last {@code AfterEach} method, that device is the default, a
 * parameter of type {@link Device} receives it, and a {@link Scope} owns the arrays that are made.
 * Then the scope closes and the earlier default returns, whether or not the test passed.
 *
 * <p>For as long, an OpenCL device runs all of the thread's work in its kernels, even the small
 * work that a CPU otherwise leaves to Java loops.
 *
 * <p>Constructors and field initialisers run before all that, and threads that the test starts have
 * defaults of their own. A method that {@code @Timeout} moves to another thread keeps the device
 * and its kernels, but not the scope.
 */
@Documented
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@TestTemplate
@ExtendWith(DeviceRuns.class)
public @interface OnEachDevice {}
