package org.ndcl.interop;

import com.sun.jna.Callback;
import com.sun.jna.Function;
import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import com.sun.jna.Structure;
import com.sun.jna.Structure.FieldOrder;

/** DLPack's structs by their fields, so that JNA and not the code under test finds the offsets. */
public final class DLStructs {
  static final int CPU = 1;
  static final int OPENCL = 4;
  static final long READ_ONLY = 1;
  static final long IS_COPIED = 2;

  private DLStructs() {}

  public interface Deleter extends Callback {
    void invoke(Pointer self);
  }

  @FieldOrder({
    "data",
    "deviceType",
    "deviceId",
    "ndim",
    "code",
    "bits",
    "lanes",
    "shape",
    "strides",
    "byteOffset"
  })
  public static final class DLTensor extends Structure {
    public long data;
    public int deviceType;
    public int deviceId;
    public int ndim;
    public byte code;
    public byte bits;
    public short lanes;
    public Pointer shape;
    public Pointer strides;
    public long byteOffset;

    void shape(long... lengths) {
      ndim = lengths.length;
      shape = longs(lengths);
    }

    void strides(long... steps) {
      strides = longs(steps);
    }

    private static Pointer longs(long... values) {
      Memory memory = new Memory((values.length + 1L) * Long.BYTES);
      memory.write(0, values, 0, values.length);
      return memory;
    }
  }

  @FieldOrder({"major", "minor", "context", "deleter", "flags", "tensor"})
  public static final class Versioned extends Structure {
    public int major;
    public int minor;
    public Pointer context;
    public Pointer deleter;
    public long flags;
    public DLTensor tensor;

    public Versioned() {}

    public Versioned(Pointer at) {
      super(at);
    }

    void delete() {
      call(deleter, this);
    }
  }

  @FieldOrder({"tensor", "context", "deleter"})
  public static final class Legacy extends Structure {
    public DLTensor tensor;
    public Pointer context;
    public Pointer deleter;

    public Legacy() {}

    public Legacy(Pointer at) {
      super(at);
    }

    void delete() {
      call(deleter, this);
    }
  }

  static <T extends Structure> T read(Class<T> type, long address) {
    T struct = Structure.newInstance(type, new Pointer(address));
    struct.read();
    return struct;
  }

  private static void call(Pointer deleter, Structure self) {
    Function.getFunction(deleter).invokeVoid(new Object[] {self.getPointer()});
  }

  /** Writes a struct's fields out, and returns its address. */
  static long addressOf(Structure struct) {
    struct.write();
    return Pointer.nativeValue(struct.getPointer());
  }
}
