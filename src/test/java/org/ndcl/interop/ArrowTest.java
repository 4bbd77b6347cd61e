package org.ndcl.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.ndcl.core.DType.BOOL;
import static org.ndcl.core.DType.INT32;

import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.memory.ReferenceManager;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.memory.util.hash.ArrowBufHasher;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.ExtensionTypeVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.ValueVector;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.ExtensionTypeRegistry;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.util.TransferPair;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.ArrayOption;
import org.ndcl.core.Copy;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;

class ArrowTest {
  private static final String NAME = "ARROW:extension:name";
  private static final String METADATA = "ARROW:extension:metadata";
  private static final String TENSOR = "arrow.fixed_shape_tensor";
  private static final ArrowType INT = new ArrowType.Int(32, true);

  private final Device device = Device.defaultDevice();
  private final Device jvm = Device.of("jvm");
  private final Scope scope = Nd.scope();
  private final boolean isOnHost = DLPack.device(counting(1)).type() == 1;
  private final Device host = isOnHost ? device : jvm;
  private final BufferAllocator allocator = new RootAllocator();
  private final List<ValueVector> vectors = new ArrayList<>();
  private final List<NdArray> imports = new ArrayList<>();

  @AfterEach
  void nothingLeaks() {
    vectors.forEach(ValueVector::close);
    imports.forEach(NdArray::release);
    scope.close();
    allocator.close();
  }

  @ParameterizedTest
  @CsvSource({
    "INT8,TINYINT",
    "INT16,SMALLINT",
    "INT32,INT",
    "INT64,BIGINT",
    "UINT8,UINT1",
    "UINT16,UINT2",
    "UINT32,UINT4",
    "UINT64,UINT8",
    "FLOAT16,FLOAT2",
    "FLOAT32,FLOAT4",
    "FLOAT64,FLOAT8"
  })
  void everyNumberKeepsItsTypeAndBits(DType dtype, String minorType) {
    byte[] bytes = new byte[11 * dtype.itemSize()];
    new Random(1).nextBytes(bytes);
    NdArray x =
        Nd.frombuffer(ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()), dtype, Shape.of(11));
    FieldVector vector = export(x);
    assertThat(vector.getMinorType()).hasToString(minorType);
    assertThat(vector.getName()).isEqualTo("v");
    assertThat(vector.getNullCount()).isZero();
    NdArray back = read(vector, device);
    assertThat(back.dtype()).isEqualTo(dtype);
    assertThat(export(back).getDataBuffer().nioBuffer(0, bytes.length))
        .isEqualTo(ByteBuffer.wrap(bytes));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 7, 8, 9, 64, (2 << 20) + 13})
  void booleansArePackedAndUnpacked(int length) {
    boolean[] flags = new boolean[length];
    Random random = new Random(length);
    IntStream.range(0, length).forEach(i -> flags[i] = random.nextBoolean());
    NdArray x = Nd.asarray(flags);
    BitVector bits = (BitVector) export(x);
    assertThat(bits.getValueCount()).isEqualTo(length);
    assertThat(IntStream.range(0, length).filter(i -> flags[i] != (bits.get(i) == 1))).isEmpty();
    assertThat(Arrays.mismatch(read(bits, device).toBooleanArray(), flags)).isEqualTo(-1);
    assertRefused(() -> export(x, Copy.NEVER), "packs booleans");
    assertRefused(() -> read(bits, Copy.NEVER), "packs booleans");
  }

  @Test
  void anExportSharesWritesWhereTheHostSeesTheMemory() {
    NdArray x = counting(6);
    IntVector vector = (IntVector) export(x.get("2:5"));
    IntVector copy = (IntVector) export(x, Copy.ALWAYS);
    vector.set(0, -1);
    x.at(3).set(-2);
    assertThat(x.getLong(2)).isEqualTo(isOnHost ? -1 : 2);
    assertThat(vector.get(1)).isEqualTo(isOnHost ? -2 : 3);
    assertThat(copy.get(3)).isEqualTo(3);
    if (!isOnHost) {
      assertRefused(() -> export(x, Copy.NEVER), "the host cannot touch");
    }
    if (!device.equals(jvm)) {
      assertRefused(() -> export(x, jvm, Copy.NEVER), "not jvm");
    }
  }

  @Test
  void anImportIsAReadOnlyViewUnlessItIsCopied() {
    IntVector vector = ints(4);
    NdArray shared = read(vector, Copy.NEVER);
    NdArray copy = read(vector, jvm, Copy.ALWAYS);
    NdArray moved = read(vector, device);
    NdArray byDefault = read(vector);
    vector.set(1, 9);
    assertThat(shared.device()).isEqualTo(host);
    assertThat(shared.toIntArray()).containsExactly(0, 9, 2, 3);
    assertThatIllegalStateException().isThrownBy(() -> shared.fill(0));
    assertThat(copy.toIntArray()).containsExactly(0, 1, 2, 3);
    assertThat(copy.isReadOnly()).isFalse();
    assertThat(moved.device()).isEqualTo(device);
    assertThat(moved.getLong(1)).isEqualTo(isOnHost ? 9 : 1);
    assertThat(byDefault.device()).isEqualTo(device);
    assertThat(byDefault.getLong(1)).isEqualTo(isOnHost ? 9 : 1);
    assertRefused(() -> export(shared, Copy.NEVER), "read-only");
  }

  @Test
  void viewsWithGapsAreCopied() {
    NdArray x = counting(3, 4);
    for (NdArray view : List.of(x.get(":, ::2"), x.get("::-1, 1"), x.transpose())) {
      assertSame(read(export(view)), view);
      assertRefused(() -> export(view, Copy.NEVER), "row after row");
    }
  }

  @ParameterizedTest
  @CsvSource({"0,2,1", "1,0,2", "2,1,0", "1,2,0", "2,0,1"})
  void permutationsMeanWhatTheSpecificationSays(int a, int b, int c) {
    String metadata = "{\"shape\":[2,3,4],\"permutation\":[" + a + "," + b + "," + c + "]}";
    NdArray x = counting(2, 2, 3, 4).toDevice(jvm).permuteDims(0, a + 1, b + 1, c + 1);
    assertSame(read(tensors(metadata, 2, 24), jvm, Copy.NEVER), x);
    assertSame(read(tensors(metadata.replace("tion", "tions"), 2, 24), jvm), x);
    assertThat(export(x, Copy.NEVER).getField().getMetadata())
        .isEqualTo(Map.of(NAME, TENSOR, METADATA, metadata));

    FieldVector byDefault = export(x);
    boolean isOwnInverse = a == 0 || b == 1 || c == 2;
    assertThat(byDefault.getField().getMetadata().get(METADATA).contains("permutation"))
        .isEqualTo(isOwnInverse);
    assertSame(read(byDefault, jvm), x);
    assertThat(ExtensionTypeRegistry.lookup(TENSOR)).isNull();
  }

  @Test
  void plainListsScalarTensorsAndExtensionVectorsAreRead() {
    assertSame(read(lists(Map.of(), 2, 3)), counting(2, 3));
    assertSame(read(tensors("{\"shape\":[],\"permutation\":null}", 3, 1)), counting(3));
    FixedSizeListVector named = tensors("{\"shape\":[2,3],\"dim_names\":[\"y\",\"x\"]}", 2, 6);
    assertSame(read(new Registered(named)), counting(2, 2, 3));
  }

  @Test
  void emptyArraysKeepTheirShape() {
    for (Shape shape : List.of(Shape.of(0), Shape.of(0, 2, 3), Shape.of(3, 0), Shape.of(2, 0, 3))) {
      for (DType dtype : List.of(INT32, BOOL)) {
        FieldVector vector = export(Nd.empty(shape, dtype), Copy.NEVER);
        assertThat(vector.getValueCount()).isEqualTo(shape.get(0));
        NdArray back = read(vector, Copy.NEVER);
        assertThat(back.shape()).isEqualTo(shape);
        assertThat(back.dtype()).isEqualTo(dtype);
      }
    }
    assertThat(read(own(new IntVector("v", allocator))).shape()).isEqualTo(Shape.of(0));
  }

  @Test
  void slicesAreRead() {
    IntVector withNull = ints(20);
    withNull.setNull(2);
    assertThat(read(slice(withNull, 3, 2), Copy.NEVER).toIntArray()).containsExactly(3, 4);
    NdArray x = counting(5, 2, 3);
    assertSame(read(slice(export(x), 1, 3)), x.get("1:4"));
    NdArray flags = Nd.asarray(new boolean[] {true, true, true, false, true, false});
    assertThat(read(slice(export(flags), 3, 2)).toBooleanArray()).containsExactly(false, true);
  }

  @Test
  void memoryThatCannotBeBorrowedIsCopied() {
    try (ArrowBuf buffer = allocator.buffer(16)) {
      ArrowBuf uncounted = new ArrowBuf(ReferenceManager.NO_OP, null, 4, buffer.memoryAddress());
      for (ArrowBuf data : List.of(buffer.slice(1, 4), uncounted)) {
        data.setInt(0, 77);
        IntVector vector = over(data, 1);
        assertThat(read(vector).toIntArray()).containsExactly(77);
        assertRefused(() -> read(vector, Copy.NEVER), "allow a copy");
      }
      assertRefused(() -> read(over(buffer, 5)), "too few values for shape (5,)");
    }
  }

  @Test
  void aVectorOutlivesItsArray() {
    long before = host.stats().bytesInUse();
    NdArray x = Nd.asarray(IntStream.range(0, 100_000).toArray(), host);
    IntVector vector = (IntVector) export(x, Copy.NEVER);
    x.release();
    Nd.asarray(new int[100_000], host).release();
    assertThat(vector.get(99_999)).isEqualTo(99_999);
    assertThat(allocator.getAllocatedMemory()).isGreaterThan(400_000);
    vector.close();
    assertThat(host.stats().bytesInUse()).isLessThanOrEqualTo(before);
  }

  @Test
  void anArrayOutlivesItsVector() {
    IntVector vector = ints(1000);
    NdArray x = read(vector, Copy.NEVER);
    NdArray view = x.get("998:");
    vector.close();
    x.release();
    assertThat(allocator.getAllocatedMemory()).isPositive();
    assertThat(view.toIntArray()).containsExactly(998, 999);
    view.release();
    assertThat(allocator.getAllocatedMemory()).isZero();
  }

  @Test
  void aScopeGivesBackTheMemoryOfACollectedArray() {
    try (Scope inner = Nd.scope();
        IntVector vector = ints(1000)) {
      WeakReference<NdArray> x = new WeakReference<>(Arrow.from(vector, Copy.NEVER));
      vector.clear();
      for (int i = 0; i < 3 || !x.refersTo(null); i++) {
        System.gc();
      }
      assertThat(allocator.getAllocatedMemory()).isPositive();
    }
    assertThat(allocator.getAllocatedMemory()).isZero();
  }

  @Test
  void anArrayOutlivesAnAllocatorThatClosesTooSoon() {
    BufferAllocator early = new RootAllocator();
    NdArray x;
    try (FieldVector vector = Arrow.toVector(counting(3), "v", early)) {
      x = read(vector, Copy.NEVER);
    }
    assertThatIllegalStateException().isThrownBy(early::close);
    assertThat(x.toIntArray()).containsExactly(0, 1, 2);
    x.release();
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 400_000, 400_100})
  void anAllocatorsLimitLeavesNothingBehind(long limit) {
    long before = host.stats().bytesInUse();
    NdArray x = Nd.asarray(new int[100_000], Shape.of(10, 10_000), host);
    try (BufferAllocator small = new RootAllocator(limit)) {
      assertThatExceptionOfType(OutOfMemoryException.class)
          .isThrownBy(() -> Arrow.toVector(x, "v", small));
    }
    x.release();
    assertThat(host.stats().bytesInUse()).isLessThanOrEqualTo(before);
  }

  @Test
  void theFirstNullIsNamed() {
    IntVector flat = ints(200);
    flat.setNull(130);
    flat.setNull(199);
    assertRefused(() -> read(flat), "\"v\" is null at index [130]");

    FixedSizeListVector tensors = tensors("{\"shape\":[2,3],\"permutation\":[1,0]}", 3, 6);
    ((IntVector) tensors.getDataVector()).setNull(8);
    assertRefused(() -> read(tensors), "null at index [1, 2, 0]");
    tensors.setNull(1);
    assertRefused(() -> read(tensors), "null at row 1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                    | no list "shape"
          [2,3]                                 | no list "shape"
          {"shape":[2,3]                        | not valid JSON
          {"shape":[2,3]} 1                     | not valid JSON
          {"shape":[2,3],"shape":[6]}           | not valid JSON
          {"shape":[2,2]}                       | has 4 elements, but each list has 6
          {"shape":[-2,-3]}                     | entry 0 of "shape"
          {"shape":[2,3.5]}                     | entry 1 of "shape"
          {"shape":[18446744073709551622]}      | entry 0 of "shape"
          {"shape":[4611686018427387905,4,6]}   | is wrong
          {"shape":[2,3],"permutation":[0,0]}   | each of the 2 axes once
          {"shape":[2,3],"permutation":[1,2]}   | each of the 2 axes once
          {"shape":[2,3],"permutation":[1,0,1]} | each of the 2 axes once
          {"shape":[2,3],"permutation":"10"}    | no list "permutation"
          {"shape":[2,3],"dim_names":["x"]}     | must list 2 names
          """)
  void wrongMetadataIsRefused(String metadata, String problem) {
    assertRefused(() -> read(tensors(metadata, 2, 6)), "metadata of \"v\"", problem);
  }

  @Test
  void otherVectorsAreRefused() {
    assertRefused(() -> read(own(new DateDayVector("v", allocator))), "Date(DAY)");
    FieldType codes = new FieldType(true, INT, new DictionaryEncoding(1, false, null));
    assertRefused(() -> read(own(new IntVector("v", codes, allocator))), "dictionary");
    FieldType marked = new FieldType(true, INT, null, Map.of(NAME, TENSOR));
    assertRefused(() -> read(own(new IntVector("v", marked, allocator))), "fixed-size lists");
    assertRefused(() -> read(lists(Map.of(NAME, "my.point"), 1, 2)), "type my.point");
    assertRefused(() -> read(own(FixedSizeListVector.empty("v", 2, allocator))), "Null");
    FixedSizeListVector cut = lists(Map.of(), 2, 3);
    cut.getDataVector().setValueCount(5);
    assertRefused(() -> read(cut), "too few values for shape (2, 3)");
    assertRefused(() -> read(ints(1), Order.F), "does not apply");
  }

  @Test
  void otherArraysAreRefused() {
    assertRefused(() -> export(Nd.empty(2, DType.COMPLEX64)), "no type for COMPLEX64");
    assertRefused(() -> export(counting()), "no axis of rows");
    assertRefused(() -> export(counting(1).broadcastTo(Shape.of(1 << 16, 1 << 15))), "too large");
    assertRefused(() -> export(Nd.empty(0, 1L << 31, INT32)), "too large");
    assertRefused(() -> export(counting(1), INT32), "does not apply");
    NdArray released = counting(1);
    released.release();
    assertThatIllegalStateException().isThrownBy(() -> export(released));
  }

  private static NdArray counting(long... dimensions) {
    Shape shape = Shape.of(dimensions);
    return Nd.asarray(IntStream.range(0, (int) shape.size()).toArray(), shape);
  }

  private static void assertSame(NdArray actual, NdArray expected) {
    assertThat(actual.shape()).isEqualTo(expected.shape());
    assertThat(actual.toIntArray()).isEqualTo(expected.toIntArray());
  }

  private static void assertRefused(ThrowingCallable call, String... parts) {
    assertThatIllegalArgumentException()
        .isThrownBy(call)
        .withMessageStartingWith("Arrow.")
        .withMessageContainingAll(parts);
  }

  private <V extends ValueVector> V own(V vector) {
    vectors.add(vector);
    return vector;
  }

  private FieldVector export(NdArray x, ArrayOption... options) {
    return own(Arrow.toVector(x, "v", allocator, options));
  }

  private NdArray read(ValueVector vector, ArrayOption... options) {
    NdArray x = Arrow.from(vector, options);
    imports.add(x);
    return x;
  }

  private ValueVector slice(ValueVector vector, int start, int length) {
    TransferPair pair = vector.getTransferPair(allocator);
    pair.splitAndTransfer(start, length);
    return own(pair.getTo());
  }

  private IntVector ints(int count) {
    IntVector vector = own(new IntVector("v", allocator));
    IntStream.range(0, count).forEach(i -> vector.setSafe(i, i));
    vector.setValueCount(count);
    return vector;
  }

  private IntVector over(ArrowBuf data, int count) {
    IntVector vector = own(new IntVector("v", allocator));
    vector.loadFieldBuffers(new ArrowFieldNode(count, 0), List.of(allocator.getEmpty(), data));
    return vector;
  }

  private FixedSizeListVector tensors(String metadata, int rows, int listSize) {
    return lists(Map.of(NAME, TENSOR, METADATA, metadata), rows, listSize);
  }

  private FixedSizeListVector lists(Map<String, String> metadata, int rows, int listSize) {
    FieldType type = new FieldType(true, new ArrowType.FixedSizeList(listSize), null, metadata);
    FixedSizeListVector lists = own(new FixedSizeListVector("v", allocator, type, null));
    IntVector values = lists.<IntVector>addOrGetVector(FieldType.nullable(INT)).getVector();
    lists.allocateNew();
    IntStream.range(0, rows).forEach(lists::setNotNull);
    IntStream.range(0, rows * listSize).forEach(i -> values.setSafe(i, i));
    lists.setValueCount(rows);
    return lists;
  }

  /** What Arrow makes of a tensor field once someone has registered a class for the type. */
  private static final class Registered extends ExtensionTypeVector<FixedSizeListVector> {
    Registered(FixedSizeListVector storage) {
      super(storage.getName(), storage.getAllocator(), storage);
    }

    @Override
    public Object getObject(int index) {
      return getUnderlyingVector().getObject(index);
    }

    @Override
    public int hashCode(int index) {
      return getUnderlyingVector().hashCode(index);
    }

    @Override
    public int hashCode(int index, ArrowBufHasher hasher) {
      return getUnderlyingVector().hashCode(index, hasher);
    }
  }
}
