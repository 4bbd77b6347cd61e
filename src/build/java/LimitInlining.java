import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Keeps HotSpot from compiling the planner again for each of its callers. Run it as {@code java
 * LimitInlining.java CLASS_FOLDER}. It changes the class files in place.
 *
 * <p>HotSpot inlines any hot method of up to 325 bytes, however much that method inlines in turn.
 * Planning code is many layers of short methods, so each layer would be compiled with all those
 * below it, for up to half a second, while the program's loops waited in the compiler's queue. Only
 * the JDK's own classes may say {@code @DontInline}. So this step finds each method that exceeds
 * the limit together with its callees, and makes it too long to inline by appending unreachable
 * instructions. The classes behave the same without it.
 */
public final class LimitInlining {
  /** The default of {@code -XX:FreqInlineSize}. */
  private static final int MAX_INLINED_BYTES = 325;

  /** What a call of one of the JDK's methods is taken to bring. */
  private static final int JDK_METHOD_BYTES = 20;

  /** The classes whose methods run once for a call or a tile, and not for each element. */
  private static final Pattern PLANNING =
      Pattern.compile(
          String.join(
              "|",
              "org/ndcl/\\w+",
              "org/ndcl/internal/(ops|grad|lazy|tracking|opencl|backend|layout)/.+",
              "org/ndcl/internal/jvm/interpreter/(?!\\w+Loops|Conversions).+",
              ".+/(ProgramCache|Closures|Parallel|Workers|HostBytes|HeapArray|HeapBlocks)",
              ".+/spectral/(Column\\w+|TrailingMatrix|Reflectors?|SecularEquation)",
              ".+/(JvmPrimitives|JvmCopy|IndexedCopy|\\w*Indices)"));

  /** A function of numbers alone may run in a vector loop, wherever it is declared. */
  private static final Pattern ARITHMETIC = Pattern.compile("\\([A-Z]+\\)[A-Z]");

  private record Call(String owner, String signature) {}

  private final Map<String, ClassFile> classes = new TreeMap<>();
  private final Map<String, List<Method>> bySignature = new HashMap<>();
  private final Map<Method, Integer> treeBytes = new HashMap<>();

  private LimitInlining() {}

  public static void main(String[] arguments) throws IOException {
    LimitInlining step = new LimitInlining();
    try (Stream<Path> files = Files.walk(Path.of(arguments[0]))) {
      for (Path file : files.filter(path -> path.toString().endsWith(".class")).sorted().toList()) {
        step.add(new ClassFile(file));
      }
    }
    for (ClassFile type : step.classes.values()) {
      type.methods.forEach(step::inlinedBytes);
    }
    for (ClassFile type : step.classes.values()) {
      type.saveIfPadded();
    }
  }

  private void add(ClassFile type) {
    classes.put(type.name, type);
    for (Method method : type.methods) {
      bySignature.computeIfAbsent(method.signature(), unused -> new ArrayList<>()).add(method);
    }
  }

  /** The bytecode that a call of the method adds to its caller. It decides on the padding. */
  private int inlinedBytes(Method method) {
    // A recursive call finds this 0.
    Integer known = treeBytes.putIfAbsent(method, 0);
    if (known != null) {
      return known;
    }
    int bytes = method.length;
    for (Call call : method.calls()) {
      bytes += inlinedBytes(call);
    }
    method.needsPadding =
        bytes > MAX_INLINED_BYTES
            && method.length <= MAX_INLINED_BYTES
            && PLANNING.matcher(method.owner.name).matches()
            && !ARITHMETIC.matcher(method.descriptor).matches()
            && !method.name.equals("<clinit>");
    treeBytes.put(method, method.needsPadding || method.length > MAX_INLINED_BYTES ? 0 : bytes);
    return treeBytes.get(method);
  }

  /** The same for the largest method that a call may reach. Making an exception is never hot. */
  private int inlinedBytes(Call call) {
    if (call.owner.endsWith("Exception") || call.signature.endsWith("Exception;")) {
      return 0;
    }
    if (!classes.containsKey(call.owner)) {
      return call.signature.equals("<init>()V") ? 0 : JDK_METHOD_BYTES;
    }
    int largest = 0;
    for (Method method : bySignature.getOrDefault(call.signature, List.of())) {
      String type = method.owner.name;
      if (method.name.equals("<init>")
          ? type.equals(call.owner)
          : isSubtype(type, call.owner) || isSubtype(call.owner, type)) {
        largest = Math.max(largest, inlinedBytes(method));
      }
    }
    return largest;
  }

  private boolean isSubtype(String type, String ancestor) {
    ClassFile file = classes.get(type);
    return type.equals(ancestor)
        || (file != null && file.supertypes.stream().anyMatch(next -> isSubtype(next, ancestor)));
  }

  /** A class file, as chapter 4 of the JVM's specification describes it. */
  private static final class ClassFile {
    private static final int POOL_COUNT_AT = 8;
    private static final int UTF8 = 1;
    private static final String STACK_MAP = "StackMapTable";

    final String name;
    final List<String> supertypes = new ArrayList<>();
    final List<Method> methods = new ArrayList<>();
    final ByteBuffer bytes;
    private final Path file;

    /** Where each constant starts, after its tag. */
    private final int[] constants;

    private final int poolEnd;

    /** The constant that names a stack map, or one past the last if there is none. */
    private int stackMapName;

    ClassFile(Path file) throws IOException {
      this.file = file;
      this.bytes = ByteBuffer.wrap(Files.readAllBytes(file)).position(POOL_COUNT_AT);
      this.constants = new int[bytes.getChar()];
      this.stackMapName = constants.length;
      for (int i = 1; i < constants.length; i++) {
        int tag = bytes.get();
        constants[i] = bytes.position();
        stackMapName = tag == UTF8 && text(i).equals(STACK_MAP) ? i : stackMapName;
        skip(
            switch (tag) {
              case UTF8 -> bytes.getChar();
              case 7, 8, 16, 19, 20 -> 2;
              case 15 -> 3;
              case 3, 4, 9, 10, 11, 12, 17, 18 -> 4;
              case 5, 6 -> 8;
              default -> throw new IOException(file + " has a constant with the tag " + tag);
            });
        // A long or a double takes two places.
        i += tag == 5 || tag == 6 ? 1 : 0;
      }
      this.poolEnd = bytes.position();
      skip(2);
      this.name = className(bytes.getChar());
      int superclass = bytes.getChar();
      if (superclass != 0) {
        supertypes.add(className(superclass));
      }
      for (int count = bytes.getChar(); count > 0; count--) {
        supertypes.add(className(bytes.getChar()));
      }
      readMembers();
      readMembers();
    }

    /** Reads the fields or the methods, and lists those that have code. */
    private void readMembers() {
      for (int members = bytes.getChar(); members > 0; members--) {
        skip(2);
        String member = text(bytes.getChar());
        String descriptor = text(bytes.getChar());
        for (int attributes = bytes.getChar(); attributes > 0; attributes--) {
          if (text(bytes.getChar()).equals("Code")) {
            methods.add(new Method(this, member, descriptor, bytes.position()));
          }
          skip(bytes.getInt());
        }
      }
    }

    private void skip(int count) {
      bytes.position(bytes.position() + count);
    }

    String text(int constant) {
      int at = constants[constant];
      return new String(bytes.array(), at + 2, bytes.getChar(at), StandardCharsets.UTF_8);
    }

    private String className(int constant) {
      return text(bytes.getChar(constants[constant]));
    }

    Call call(int constant) {
      int at = constants[constant];
      int member = constants[bytes.getChar(at + 2)];
      return new Call(
          className(bytes.getChar(at)),
          text(bytes.getChar(member)) + text(bytes.getChar(member + 2)));
    }

    void saveIfPadded() throws IOException {
      List<Method> padded = methods.stream().filter(method -> method.needsPadding).toList();
      if (padded.isEmpty()) {
        return;
      }
      ByteArrayOutputStream contents = new ByteArrayOutputStream();
      DataOutputStream out = new DataOutputStream(contents);
      copy(0, POOL_COUNT_AT, out);
      out.writeShort(Math.max(constants.length, stackMapName + 1));
      copy(POOL_COUNT_AT + 2, poolEnd, out);
      if (stackMapName == constants.length) {
        out.writeByte(UTF8);
        out.writeUTF(STACK_MAP);
      }
      int copied = poolEnd;
      for (Method method : padded) {
        copy(copied, method.start, out);
        byte[] code = method.padded();
        out.writeInt(code.length);
        out.write(code);
        copied = method.start + 4 + bytes.getInt(method.start);
      }
      copy(copied, bytes.capacity(), out);
      Files.write(file, contents.toByteArray());
    }

    void copy(int from, int to, DataOutputStream out) throws IOException {
      out.write(bytes.array(), from, to - from);
    }
  }

  /** A method's Code attribute. */
  private static final class Method {
    /** The length of each instruction, by its opcode; 0 where it varies. */
    private static final String LENGTHS =
        ("1".repeat(16) + "2323322222" + "1".repeat(28) + "22222" + "1".repeat(73) + "3")
            + ("1".repeat(20) + "3".repeat(16) + "200111111" + "33333335532311331104" + "3355");

    private static final int IINC = 132;
    private static final int TABLESWITCH = 170;
    private static final int LOOKUPSWITCH = 171;
    private static final int INVOKEVIRTUAL = 182;
    private static final int INVOKEINTERFACE = 185;
    private static final int ATHROW = 191;
    private static final int WIDE = 196;
    private static final int FULL_FRAME = 255;
    private static final int NULL_TYPE = 5;

    final ClassFile owner;
    final String name;
    final String descriptor;

    /** Where the attribute starts, after its name. */
    final int start;

    /** The length of the instructions. */
    final int length;

    boolean needsPadding;
    private final ByteBuffer bytes;
    private final int code;

    Method(ClassFile owner, String name, String descriptor, int start) {
      this.owner = owner;
      this.name = name;
      this.descriptor = descriptor;
      this.start = start;
      this.bytes = owner.bytes;
      this.length = bytes.getInt(start + 8);
      this.code = start + 12;
    }

    String signature() {
      return name + descriptor;
    }

    List<Call> calls() {
      List<Call> calls = new ArrayList<>();
      for (int at = code; at < code + length; at = nextInstruction(at)) {
        if (byteAt(at) >= INVOKEVIRTUAL && byteAt(at) <= INVOKEINTERFACE) {
          calls.add(owner.call(bytes.getChar(at + 1)));
        }
      }
      return calls;
    }

    private int nextInstruction(int at) {
      int table = code + (at - code + 4) / 4 * 4;
      return switch (byteAt(at)) {
        case TABLESWITCH -> table + 16 + 4 * (bytes.getInt(table + 8) - bytes.getInt(table + 4));
        case LOOKUPSWITCH -> table + 8 + 8 * bytes.getInt(table + 4);
        case WIDE -> at + (byteAt(at + 1) == IINC ? 6 : 4);
        default -> at + LENGTHS.charAt(byteAt(at)) - '0';
      };
    }

    /**
     * The attribute's contents, with no-ops and a throw after the last instruction. The verifier
     * checks those too, so they get a frame that has no locals, and a null on the stack.
     */
    byte[] padded() throws IOException {
      ByteArrayOutputStream contents = new ByteArrayOutputStream();
      DataOutputStream out = new DataOutputStream(contents);
      out.writeShort(Math.max(bytes.getChar(start + 4), 1));
      out.writeShort(bytes.getChar(start + 6));
      out.writeInt(MAX_INLINED_BYTES + 1);
      owner.copy(code, code + length, out);
      out.write(new byte[MAX_INLINED_BYTES - length]);
      out.writeByte(ATHROW);
      int at = code + length + 2 + 8 * bytes.getChar(code + length);
      owner.copy(code + length, at, out);

      int attributes = bytes.getChar(at);
      int first = at + 2;
      int end = start + 4 + bytes.getInt(start);
      int map = first;
      while (map < end && bytes.getChar(map) != owner.stackMapName) {
        map += 6 + bytes.getInt(map + 2);
      }
      boolean hasMap = map < end;
      int afterMap = hasMap ? map + 6 + bytes.getInt(map + 2) : end;
      int firstFrame = hasMap ? map + 8 : end;
      out.writeShort(hasMap ? attributes : attributes + 1);
      owner.copy(first, map, out);
      out.writeShort(owner.stackMapName);
      out.writeInt(2 + afterMap - firstFrame + 8);
      out.writeShort(hasMap ? bytes.getChar(map + 6) + 1 : 1);
      owner.copy(firstFrame, afterMap, out);
      out.writeByte(FULL_FRAME);
      out.writeShort(length - offsetOfLastFrame(firstFrame, afterMap) - 1);
      out.writeShort(0);
      out.writeShort(1);
      out.writeByte(NULL_TYPE);
      owner.copy(afterMap, end, out);
      return contents.toByteArray();
    }

    /** The instruction that the last of some frames describes, or -1 if there are none. */
    private int offsetOfLastFrame(int from, int to) {
      int offset = -1;
      for (int at = from; at < to; ) {
        int type = byteAt(at);
        offset += 1 + (type < 128 ? type % 64 : bytes.getChar(at + 1));
        at += type < 128 ? 1 : 3;
        if (type == FULL_FRAME) {
          at = afterTypes(at + 2, bytes.getChar(at));
          at = afterTypes(at + 2, bytes.getChar(at));
        } else {
          at = afterTypes(at, type / 64 == 1 || type == 247 ? 1 : Math.max(type - 251, 0));
        }
      }
      return offset;
    }

    private int afterTypes(int first, int count) {
      int at = first;
      for (int i = 0; i < count; i++) {
        at += byteAt(at) >= 7 ? 3 : 1;
      }
      return at;
    }

    private int byteAt(int at) {
      return Byte.toUnsignedInt(bytes.get(at));
    }
  }
}
