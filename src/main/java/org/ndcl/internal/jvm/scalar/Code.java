package org.ndcl.internal.jvm.scalar;

import java.util.ArrayList;
import java.util.List;
import org.ndcl.core.DType;

/**
 * The bytecode of one method, with the frames that the verifier needs (JVMS 4.7.3 and 4.7.4). The
 * operand stack is empty wherever control branches.
 */
final class Code {
  // The sorts of values, in the order of the instructions that the JVM has for each.
  static final int INT = 0;
  static final int LONG = 1;
  static final int FLOAT = 2;
  static final int DOUBLE = 3;
  static final int REFERENCE = 4;

  // Instructions. To those without a letter for their sort, the sort is added.
  static final int ARRAY_LOAD = 46;
  static final int BALOAD = 51;
  static final int SALOAD = 53;
  static final int ARRAY_STORE = 79;
  static final int POP = 87;
  static final int ADD = 96;
  static final int SUB = 100;
  static final int MUL = 104;
  static final int DIV = 108;
  static final int NEG = 116;
  static final int LAND = 127;
  static final int LOR = 129;
  static final int LXOR = 131;
  static final int I2L = 133;
  static final int L2I = 136;
  static final int L2F = 137;
  static final int L2D = 138;
  static final int F2D = 141;
  static final int D2L = 143;
  static final int D2F = 144;
  static final int I2B = 145;
  static final int I2S = 147;
  static final int IFEQ = 153;
  static final int IFGT = 157;
  static final int RETURN = 177;
  static final int INVOKEVIRTUAL = 182;
  static final int INVOKESPECIAL = 183;
  static final int INVOKESTATIC = 184;
  static final int CHECKCAST = 192;

  private static final int SIPUSH = 17;
  private static final int LDC_W = 19;
  private static final int LDC2_W = 20;
  private static final int LOAD = 21;
  private static final int STORE = 54;
  private static final int WIDE = 196;

  private static final int MAX_STACK = 12;
  private static final int FULL_FRAME = 255;

  /** The verifier's tag for each sort. */
  private static final int[] TAGS = {1, 4, 2, 3, 7};

  /** A local variable. A reference's {@code type} is its class in the constant pool. */
  record Local(int slot, int sort, int type) {}

  final ConstantPool pool;

  private final Bytes bytes = new Bytes();
  private final List<Local> locals = new ArrayList<>();
  private final Bytes frames = new Bytes();
  private int frameCount;
  private int lastFrame = -1;
  private int slots;
  private int maxSlots;

  Code(ConstantPool pool) {
    this.pool = pool;
  }

  /** The sort that holds a real type. Integers, booleans and the bits of halves are longs. */
  static int sortOf(DType type) {
    return type == DType.FLOAT64 ? DOUBLE : type == DType.FLOAT32 ? FLOAT : LONG;
  }

  int size() {
    return bytes.size();
  }

  Code op(int instruction) {
    bytes.u1(instruction);
    return this;
  }

  Code op(int instruction, int operand) {
    bytes.u1(instruction).u2(operand);
    return this;
  }

  Code call(int instruction, Class<?> owner, String name, String descriptor) {
    return op(instruction, pool.method(owner, name, descriptor));
  }

  /** Pushes a small {@code int}. */
  Code push(int value) {
    return op(SIPUSH, value);
  }

  /** Pushes a {@code long}, a {@code float} or a {@code double}. */
  Code push(int sort, long bits) {
    return sort == FLOAT
        ? op(LDC_W, pool.floatWithBits((int) bits))
        : op(LDC2_W, pool.wideWithBits(sort == DOUBLE, bits));
  }

  Code load(Local local) {
    return access(LOAD, local);
  }

  Code store(Local local) {
    return access(STORE, local);
  }

  /** The next local variable, which is an argument or is about to be stored. */
  Local declare(int sort, int type) {
    Local local = new Local(slots, sort, type);
    locals.add(local);
    slots += sort == LONG || sort == DOUBLE ? 2 : 1;
    maxSlots = Math.max(maxSlots, slots);
    return local;
  }

  /** Pops a number into a new local variable. */
  Local keep(int sort) {
    Local local = declare(sort, 0);
    store(local);
    return local;
  }

  /** Pops a reference into a new local variable. */
  Local keep(Class<?> type) {
    Local local = declare(REFERENCE, pool.type(type));
    store(local);
    return local;
  }

  /** Forgets the variables that were declared after one. */
  void forgetAfter(Local last) {
    while (locals.get(locals.size() - 1).slot > last.slot) {
      slots = locals.remove(locals.size() - 1).slot;
    }
  }

  /** Makes the next instruction a target of branches, and returns its place. */
  int label() {
    frames.u1(FULL_FRAME).u2(size() - lastFrame - 1).u2(locals.size());
    for (Local local : locals) {
      frames.u1(TAGS[local.sort]);
      if (local.sort == REFERENCE) {
        frames.u2(local.type);
      }
    }
    frames.u2(0);
    frameCount++;
    lastFrame = size();
    return lastFrame;
  }

  /** Aims the branch at an earlier place to the next instruction. */
  void land(int branch) {
    bytes.setU2(branch + 1, label() - branch);
  }

  /** Writes the method, as a public one. */
  void writeTo(Bytes file, String name, String descriptor) {
    Bytes body = new Bytes().u2(MAX_STACK).u2(maxSlots).u4(size()).append(bytes).u2(0);
    body.u2(1).u2(pool.text("StackMapTable")).u4(2 + frames.size()).u2(frameCount).append(frames);
    file.u2(1).u2(pool.text(name)).u2(pool.text(descriptor));
    file.u2(1).u2(pool.text("Code")).u4(body.size()).append(body);
  }

  private Code access(int instruction, Local local) {
    if (local.slot >> Byte.SIZE == 0) {
      bytes.u1(instruction + local.sort).u1(local.slot);
    } else {
      bytes.u1(WIDE).u1(instruction + local.sort).u2(local.slot);
    }
    return this;
  }
}
