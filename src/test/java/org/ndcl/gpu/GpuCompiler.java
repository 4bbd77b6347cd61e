package org.ndcl.gpu;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The back ends of GPUs, as {@code scripts/setup gpu-compilers} installs them. Each leaves its
 * listings beside the source.
 */
enum GpuCompiler {
  /** Clang writes PTX, and NVIDIA's assembler compiles that for an H100. */
  NVIDIA {
    @Override
    List<Usage> compile(Path source) throws IOException {
      String ptx = source + ".ptx";
      String target = "-target nvptx64-nvidia-nvcl -march=sm_80";
      String library = " -Xclang -mlink-builtin-bitcode -Xclang /usr/lib/clc/nvptx64--nvidiacl.bc";
      // libclc lacks this function for NVIDIA, so another special register stands in for it.
      String offset = "-Dget_global_offset=get_local_size";
      run(CLANG + target + library, offset, "-o", ptx, source.toString());
      String report = run("ptxas -v -arch=sm_90 -o /dev/null", ptx);
      return usages(
          report,
          "Compiling entry function '(\\w+)'",
          "Used (\\d+) registers",
          "(\\d+) bytes (?:stack frame|cumulative stack size)",
          "(\\d+) bytes smem");
    }
  },

  /** Clang's back end is the one in AMD's driver. This is for a Radeon RX 6800. */
  AMD {
    @Override
    List<Usage> compile(Path source) throws IOException {
      Path listing = Path.of(source + ".s");
      String target = "-target amdgcn-amd-amdhsa -mcpu=gfx1030";
      String library = " --rocm-device-lib-path=/usr/lib/x86_64-linux-gnu/amdgcn/bitcode";
      run(CLANG + target + library, "-o", listing.toString(), source.toString());
      String assembly = Files.readString(listing);
      // Clang 15 may reserve scratch memory that no instruction uses.
      boolean usesScratch = assembly.contains("buffer_load") || assembly.contains("buffer_store");
      return usages(
          usesScratch ? assembly : assembly.replace("private_segment_fixed_size", ""),
          "\\.amdhsa_kernel (\\w+)",
          "\\.amdhsa_next_free_vgpr (\\d+)",
          "\\.amdhsa_private_segment_fixed_size (\\d+)",
          "\\.amdhsa_group_segment_fixed_size (\\d+)");
    }
  },

  /** The compiler of Intel's driver, for Arc A770, or for UHD Graphics 630 if there are doubles. */
  INTEL {
    @Override
    List<Usage> compile(Path source) throws IOException {
      Path binary = Path.of(source + ".zebin");
      boolean hasDoubles = DOUBLES.matcher(Files.readString(source)).find();
      run(
          "ocloc compile --format zebin -output_no_suffix",
          "-device",
          hasDoubles ? "cfl" : "acm-g10",
          "-options",
          OPTIONS,
          "-file",
          source.toString(),
          "-output",
          binary.toString());
      // The binary describes its kernels in YAML.
      String text = new String(Files.readAllBytes(binary), UTF_8);
      return usages(
          text.substring(text.indexOf("\nkernels:")),
          "- name: +(?!Intel_Symbol_Table)(\\w+)\\s+(?:user_attributes|execution_env):",
          "grf_count: +(\\d+)",
          "usage: +(?:single|private|spill_fill)_space\\s+size: +(\\d+)",
          "slm_size: +(\\d+)");
    }
  };

  /** What {@code ProgramBuilds} gives a GPU's driver besides the source. */
  private static final String OPTIONS =
      "-cl-std=CL1.2 -cl-fp32-correctly-rounded-divide-sqrt -DSPLIT_LAUNCHES";

  private static final String CLANG = "clang-15 -x cl -O3 -w -S " + OPTIONS + " ";

  /** Each program lists the types of its data. A filter computes in doubles whatever they are. */
  private static final Pattern DOUBLES =
      Pattern.compile("#define (NAMED_TYPES.*X\\(double\\)|IN_PAIRS 0)");

  /**
   * What one kernel needs.
   *
   * @param scratchBytes the memory for spilled registers and private arrays, which is as slow as
   *     global memory
   */
  record Usage(String kernel, int registers, int scratchBytes, int localBytes) {}

  /** Fails if the program does not compile. */
  abstract List<Usage> compile(Path source) throws IOException;

  /** Each pattern captures one value. A kernel's part of the report runs from its name on. */
  private static List<Usage> usages(
      String report, String name, String registers, String scratch, String local) {
    List<Usage> usages = new ArrayList<>();
    for (String part : report.split("(?=" + name + ")", -1)) {
      Pattern.compile(name)
          .matcher(part)
          .results()
          .map(
              kernel ->
                  new Usage(
                      kernel.group(1),
                      largest(part, registers),
                      largest(part, scratch),
                      largest(part, local)))
          .forEach(usages::add);
    }
    return usages;
  }

  private static int largest(String text, String pattern) {
    return Pattern.compile(pattern)
        .matcher(text)
        .results()
        .mapToInt(found -> Integer.parseInt(found.group(1)))
        .max()
        .orElse(0);
  }

  private static String run(String words, String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(words.split(" ")));
    command.addAll(List.of(arguments));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.onExit().join().exitValue())
        .as("%s printed:%n%s", String.join(" ", command), output)
        .isZero();
    return output;
  }
}
