package org.ndcl.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import java.io.File;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.support.ConcurrentWork;
import org.ndcl.support.ForkedJvm;
import org.ndcl.support.Samples;

/** What a server does that deploys several applications. Each case has a JVM of its own. */
@Tag("large")
class ClassLoadersTest {
  private static final long LENGTH = 1 << 20;

  @Test
  @Tag("opencl")
  void twoCopiesOfTheLibraryComputeSideBySide() {
    ForkedJvm.run(TwoCopies.class, List.of());
  }

  @Test
  @Tag("full")
  void aSharedCopyHoldsOnToNoApplication() {
    ForkedJvm.run(SharedCopy.class, List.of());
  }

  @Test
  @Tag("host")
  void aCopyThatLoadedNoDriverIsUnloadedThoughItsThreadLivesOn() {
    ForkedJvm.run(OwnCopy.class, List.of());
  }

  /** Uses each thing that the library keeps for a thread. */
  public static final class SmallApplication implements Runnable {
    @Override
    public void run() {
      try (Device.Use use = Device.defaultDevice().use();
          Scope scope = Nd.scope()) {
        NdArray x = Nd.arange(10_000);
        assertThat(x.eval().get(":1000").add(1).sum().getLong()).isEqualTo(500_500);
      }
    }
  }

  static final class OwnCopy {
    public static void main(String[] args) throws Exception {
      WeakReference<ClassLoader> dropped = deployAndDrop();
      Samples.assertAfterCollection(() -> dropped.refersTo(null));
    }

    private static WeakReference<ClassLoader> deployAndDrop() throws Exception {
      ClassLoader own = new URLClassLoader(classPath(), ClassLoader.getPlatformClassLoader());
      Class<?> application = own.loadClass(SmallApplication.class.getName());
      ((Runnable) application.getConstructor().newInstance()).run();
      return new WeakReference<>(own);
    }
  }

  /** Returns the id of the device on which it computed. */
  public static final class Application implements Supplier<String> {
    @Override
    public String get() {
      try (Device.Use use = Device.defaultDevice().use();
          Scope scope = Nd.scope()) {
        NdArray x = Nd.arange(LENGTH).eval();
        assertThat(x.sum().getLong()).isEqualTo(LENGTH * (LENGTH - 1) / 2);
        return x.device().id();
      }
    }
  }

  static final class TwoCopies {
    public static void main(String[] args) throws Exception {
      ConcurrentWork.run(
          2,
          thread -> {
            ClassLoader own = new URLClassLoader(classPath(), ClassLoader.getPlatformClassLoader());
            assertThat(deploy(own)).startsWith("opencl");
          });
      if (OS.LINUX.isCurrentOs()) {
        // PoCL has one folder for the process, which each copy locks.
        List<String> locked = new ArrayList<>();
        for (File descriptor : new File("/proc/self/fd").listFiles()) {
          locked.add(descriptor.getCanonicalPath());
        }
        locked.removeIf(path -> !path.contains("ndcl-pocl-"));
        assertThat(locked).hasSize(2).containsOnly(locked.get(0));
      }
      // The JVM learns of both from a signal.
      int zero = args.length;
      String missing = System.getProperty("a property that is not set");
      assertThatExceptionOfType(ArithmeticException.class)
          .isThrownBy(() -> System.out.println(7 / zero));
      assertThatNullPointerException().isThrownBy(() -> System.out.println(missing.length()));
    }
  }

  static final class SharedCopy {
    public static void main(String[] args) throws Exception {
      Device.all();
      WeakReference<ClassLoader> dropped = deployAndDrop();
      Samples.assertAfterCollection(() -> dropped.refersTo(null));
    }

    private static WeakReference<ClassLoader> deployAndDrop() throws Exception {
      ClassLoader allButTheApplication =
          new ClassLoader() {
            @Override
            protected Class<?> loadClass(String name, boolean resolve)
                throws ClassNotFoundException {
              if (name.equals(Application.class.getName())) {
                throw new ClassNotFoundException(name);
              }
              return super.loadClass(name, resolve);
            }
          };
      ClassLoader own = new URLClassLoader(classPath(), allButTheApplication);
      assertThat(deploy(own)).isEqualTo(Device.defaultDevice().id());
      return new WeakReference<>(own);
    }
  }

  private static String deploy(ClassLoader loader) throws ReflectiveOperationException {
    Class<?> application = loader.loadClass(Application.class.getName());
    assertThat(application.getClassLoader()).isSameAs(loader);
    ClassLoader earlier = Thread.currentThread().getContextClassLoader();
    Thread.currentThread().setContextClassLoader(loader);
    try {
      return (String) ((Supplier<?>) application.getConstructor().newInstance()).get();
    } finally {
      Thread.currentThread().setContextClassLoader(earlier);
    }
  }

  private static URL[] classPath() throws Exception {
    List<URL> urls = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      urls.add(Path.of(entry).toUri().toURL());
    }
    return urls.toArray(URL[]::new);
  }
}
