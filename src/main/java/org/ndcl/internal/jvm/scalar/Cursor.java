package org.ndcl.internal.jvm.scalar;

import static org.ndcl.internal.jvm.scalar.Code.INT;
import static org.ndcl.internal.jvm.scalar.Code.LONG;
import static org.ndcl.internal.jvm.scalar.Code.REFERENCE;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.jvm.scalar.Code.Local;
import org.ndcl.internal.memory.BufferWindows;
import org.ndcl.internal.memory.HostBytes;

/**
 * The local variables with which a generated loop steps through one operand, and the bytecode that
 * uses them. The place is an index into a heap array or into a typed view of a buffer, an offset
 * into {@link HostBytes}, or a bare position.
 */
final class Cursor {
  enum Access {
    ARRAY,
    BUFFER,
    BYTES,
    POSITION
  }

  /** The Java types that memory has, in the order of the JVM's instructions for arrays. */
  private enum Component {
    INT(int[].class, IntBuffer.class, Code.ARRAY_LOAD, "getInt", "putInt", 'I'),
    LONG(long[].class, LongBuffer.class, Code.ARRAY_LOAD + 1, "getLong", "putLong", 'J'),
    FLOAT(float[].class, FloatBuffer.class, Code.ARRAY_LOAD + 2, "getFloat", "putFloat", 'F'),
    DOUBLE(double[].class, DoubleBuffer.class, Code.ARRAY_LOAD + 3, "getDouble", "putDouble", 'D'),
    BYTE(byte[].class, ByteBuffer.class, Code.BALOAD, "getByte", "putByte", 'B'),
    SHORT(short[].class, ShortBuffer.class, Code.SALOAD, "getShort", "putShort", 'S');

    final Class<?> arrayType;
    final Class<?> bufferType;
    final int load;
    final String getter;
    final String putter;
    final char letter;

    Component(
        Class<?> arrayType,
        Class<?> bufferType,
        int load,
        String getter,
        String putter,
        char letter) {
      this.arrayType = arrayType;
      this.bufferType = bufferType;
      this.load = load;
      this.getter = getter;
      this.putter = putter;
      this.letter = letter;
    }

    static Component of(DType part) {
      return switch (part.itemSize()) {
        case 1 -> BYTE;
        case 2 -> SHORT;
        case 4 -> part == DType.FLOAT32 ? FLOAT : INT;
        default -> part == DType.FLOAT64 ? DOUBLE : LONG;
      };
    }
  }

  private final Code code;
  private final OperationWriter operations;
  private final DType type;
  private final DType part;
  private final Component component;
  private final boolean isArray;

  /** Whether the place is an {@code int} that counts components. */
  private final boolean isIndexed;

  private final Local memory;
  private final Local place;
  private final int scale;

  /** Null if the stride is a constant of the loop. */
  private final @Nullable Local step;

  private final long stride;

  /**
   * Writes the code that sets the variables, from the arguments of {@link ScalarLoop#run}.
   *
   * @param stride the only one that the loop is for, or {@link ScalarLoop#ANY_STRIDE}
   */
  Cursor(
      Code code,
      int operand,
      DType type,
      Access access,
      long stride,
      Local allMemory,
      Local places) {
    this.code = code;
    this.operations = new OperationWriter(code);
    this.type = type;
    this.part = Kind.part(type);
    this.component = Component.of(part);
    this.isArray = access == Access.ARRAY;
    this.isIndexed = isArray || access == Access.BUFFER;
    code.load(allMemory).push(operand).op(Code.ARRAY_LOAD + REFERENCE);
    if (isArray) {
      code.call(Code.INVOKEVIRTUAL, HostBytes.class, "array", "()Ljava/lang/Object;");
      code.op(Code.CHECKCAST, code.pool.type(component.arrayType));
    } else if (isIndexed) {
      viewBuffer();
    }
    this.memory =
        code.keep(
            isArray ? component.arrayType : isIndexed ? component.bufferType : HostBytes.class);
    this.scale = isIndexed ? Kind.parts(type) : access == Access.BYTES ? type.itemSize() : 1;
    this.place = scaled(places, 2 * operand);
    this.step = stride == ScalarLoop.ANY_STRIDE ? scaled(places, 2 * operand + 1) : null;
    this.stride = stride;
  }

  /** The array type in which a loop that is compiled for arrays expects a dtype. */
  static Class<?> arrayType(DType type) {
    return Component.of(Kind.part(type)).arrayType;
  }

  void position() {
    code.load(place);
  }

  /** Pushes one part of the current element. */
  void load(int index) {
    address(index);
    read();
  }

  /** The same for the element at a distance from it. */
  void gather(int index, Local distance) {
    address(index);
    code.load(distance).push(LONG, type.itemSize()).op(Code.MUL + LONG).op(Code.ADD + LONG);
    read();
  }

  void store(int index, Local value) {
    address(index);
    code.load(value);
    if (value.sort() == LONG && component != Component.LONG) {
      operations.narrow(part.itemSize());
    }
    if (isArray) {
      code.op(component.load - Code.ARRAY_LOAD + Code.ARRAY_STORE);
    } else if (isIndexed) {
      String descriptor =
          "(I*)".replace('*', component.letter).concat(component.bufferType.descriptorString());
      code.call(Code.INVOKEVIRTUAL, component.bufferType, "put", descriptor).op(Code.POP);
    } else {
      String descriptor = "(J*)V".replace('*', component.letter);
      code.call(Code.INVOKEVIRTUAL, HostBytes.class, component.putter, descriptor);
    }
  }

  void advance() {
    code.load(place);
    if (step != null) {
      code.load(step);
    } else if (isIndexed) {
      code.push((int) stride * scale);
    } else {
      code.push(LONG, stride * scale);
    }
    code.op(Code.ADD + place.sort()).store(place);
  }

  /** Replaces the memory on the stack with its only buffer, as a buffer of components. */
  private void viewBuffer() {
    code.op(Code.CHECKCAST, code.pool.type(BufferWindows.class));
    code.call(Code.INVOKEVIRTUAL, BufferWindows.class, "onlyWindow", "()Ljava/nio/ByteBuffer;");
    if (component != Component.BYTE) {
      Class<?> view = component.bufferType;
      String name = "as".concat(view.getSimpleName());
      code.call(Code.INVOKEVIRTUAL, ByteBuffer.class, name, "()".concat(view.descriptorString()));
    }
  }

  private Local scaled(Local places, int index) {
    code.load(places).push(index).op(Code.ARRAY_LOAD + LONG);
    if (scale != 1) {
      code.push(LONG, scale).op(Code.MUL + LONG);
    }
    return isIndexed ? code.op(Code.L2I).keep(INT) : code.keep(LONG);
  }

  private void address(int index) {
    code.load(memory).load(place);
    if (index > 0 && isIndexed) {
      code.push(index).op(Code.ADD + INT);
    } else if (index > 0) {
      code.push(LONG, (long) index * part.itemSize()).op(Code.ADD + LONG);
    }
  }

  private void read() {
    if (isArray) {
      code.op(component.load);
    } else if (isIndexed) {
      code.call(
          Code.INVOKEVIRTUAL, component.bufferType, "get", "(I)*".replace('*', component.letter));
    } else {
      String descriptor = "(J)*".replace('*', component.letter);
      code.call(Code.INVOKEVIRTUAL, HostBytes.class, component.getter, descriptor);
    }
    if (part == DType.BOOL) {
      operations.call(Scalars.class, "truth", "(I)J", LONG);
    } else if (Code.sortOf(part) == LONG && component != Component.LONG) {
      code.op(Code.I2L);
      if (Kind.of(part) != Kind.SIGNED) {
        operations.wrap(part);
      }
    }
  }
}
