package org.ndcl.internal.lazy;

import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.UsmType;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.backend.MapPlan;
import org.ndcl.internal.backend.Primitives;
import org.ndcl.internal.ir.Cacheable;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Program;
import org.ndcl.internal.ir.ProgramCache;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Table;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.layout.Broadcasting;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.LoopNest;
import org.ndcl.internal.layout.Overlap;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.memory.Memory;
import org.ndcl.internal.tracking.Tracking;

/** Runs element-wise work on one device, with its pending arguments fused into one kernel. */
public final class Planner {
  /** The formula of a copy. The kernel call converts its result to the target's type. */
  public static final Formula IDENTITY = new Identity();

  private static final class Identity implements Formula, Cacheable {
    @Override
    public Value apply(Value... arguments) {
      return arguments[0];
    }
  }

  private Planner() {}

  /** A formula that also reads tables, at places that it computes. */
  @FunctionalInterface
  public interface Lookup {
    Value apply(Table[] tables, Value[] arguments);
  }

  /**
   * The result of an element-wise call: computed now if it is tiny or is unlikely to be fused, and
   * otherwise pending. Every element-wise function comes through here.
   *
   * @param layout has no gaps. The tensors among the arguments broadcast to its shape, and
   *     positions have it.
   */
  public static Tensor apply(
      Call call, OpCost cost, Backend backend, DType dtype, Layout layout, UsmType usmType) {
    if (layout.size() == 0) {
      return Tensor.allocate(backend, dtype, layout, usmType);
    }
    if (Tracking.sees(call.arguments())) {
      return Tracking.recorder()
          .map(call, dtype, () -> apply(call, cost, backend, dtype, layout, usmType));
    }
    boolean isTiny = EagerCall.suits(backend, layout.size());
    int key =
        isTiny
            ? FusionPolicy.NOT_SINGLE
            : FusionPolicy.singleCallKey(call, cost, backend, dtype, layout.size());
    if (isTiny || FusionPolicy.expectsNoFusion(key)) {
      Tensor.requireSupport(backend, dtype);
      Tensor result = EagerCall.tryApply(call, backend, dtype, layout, usmType);
      if (result != null) {
        return result;
      }
    }
    return Expression.defer(call, cost, key, backend, dtype, layout, usmType);
  }

  /** Fills a new tensor, which no other thread can see yet, and returns it; or releases it. */
  public static Tensor filled(Tensor fresh, Scalar value) {
    if (fresh.size() > 0) {
      Scalar bits = value.asBits();
      try {
        run(fresh.backend(), fresh.storage(), bits.type(), fresh.layout(), fillWith(bits));
      } catch (RuntimeException | Error e) {
        fresh.close();
        throw e;
      }
    }
    return fresh;
  }

  private static Call fillWith(Scalar bits) {
    return new Call("fill", IDENTITY, new Argument.Parameter(bits));
  }

  /** Computes parts of a pending tensor. Several threads may use it at once. */
  @FunctionalInterface
  public interface Parts {
    /** Writes the elements from some index of each axis on, to their layout in scratch memory. */
    void compute(Layout target, long... starts);
  }

  public static void fill(Tensor target, Scalar value) {
    if (Tracking.sees(target)) {
      Tracking.recorder().write(target, fillWith(value), () -> fill(target, value));
      return;
    }
    try (Tensor bits = materialize(target).asBits()) {
      writeHeld(bits, fillWith(value.asBits()));
    }
  }

  /**
   * Copies, converts and broadcasts a tensor on the target's device. If the two overlap, the result
   * is that of copying the source first.
   */
  public static void assign(String function, Tensor target, Tensor source) {
    Layout read = Broadcasting.stretchOrDropLeading(function, source.layout(), target.shape());
    if (source.storage() == target.storage()
        && source.dtype() == target.dtype()
        && read.coincidesWith(target.layout())) {
      return;
    }
    if (Tracking.sees(target, source)) {
      try (Tensor from = source.view(read)) {
        Tracking.recorder()
            .write(
                target, new Call("copy", IDENTITY, from), () -> assign(function, target, source));
      }
      return;
    }
    boolean asBits = movesAsBits(materialize(target), source);
    try (Tensor to = viewToCopy(target, target.layout(), asBits);
        Tensor from = viewToCopy(source, read, asBits)) {
      writeHeld(to, new Call("copy", IDENTITY, from));
    }
  }

  /** Writes a call's result into a tensor of its arguments' shape. */
  public static void write(Tensor target, Call call) {
    if (Tracking.sees(target) || Tracking.sees(call.arguments())) {
      Tracking.recorder().write(target, call, () -> write(target, call));
      return;
    }
    try (Tensor held = target.view(target.layout())) {
      writeHeld(materialize(held), call);
    }
  }

  /** The target is in memory, and only the caller holds it, so no other thread releases it. */
  private static void writeHeld(Tensor target, Call given) {
    if (target.size() == 0) {
      return;
    }
    Call call = target.size() > EagerCall.maxElements ? given.withElementsAsParameters() : given;
    FusionPolicy.fuseOrMaterializeNow(call.arguments());
    if (target.ndim() <= FusionCost.AXES_THAT_ALWAYS_FIT
        || (target.backend().hasHostMemory() && target.backend().prefersJava(target.size()))
        || PendingGraph.costOf(call.arguments()).fitsOneLaunch(target.ndim())) {
      WriteBarrier.write(target, call);
    } else {
      writeThroughCopy(target, call);
    }
  }

  /**
   * Computes into new memory and then copies, for a call that may need several launches. A driver
   * that failed between them would otherwise leave the target half written.
   */
  private static void writeThroughCopy(Tensor target, Call call) {
    Layout layout = target.layout().forCopy(Order.K);
    try (Tensor result =
        Tensor.allocate(target.backend(), target.dtype(), layout, target.usmType())) {
      run(result, call);
      try (Tensor to = target.asBits();
          Tensor from = result.asBits()) {
        WriteBarrier.write(to, new Call("copy", IDENTITY, from));
      }
    }
  }

  /**
   * Fills a new tensor by a formula that also reads tables, none of them empty. The arguments are
   * as in a {@link Call}, and those that are pending are fused into the kernel.
   */
  public static void lookUp(
      Tensor fresh, List<Tensor> tables, Lookup lookup, Argument[] arguments) {
    if (fresh.size() == 0) {
      return;
    }
    if (Kind.isFloating(fresh.dtype())) {
      Tracking.refuse(arguments);
      Tracking.refuse(tables.toArray(new Tensor[0]));
    }
    for (Tensor table : tables) {
      materialize(table);
    }
    FusionPolicy.fuseOrMaterializeNow(arguments);
    try (KernelCall kernel = KernelCall.over(arguments)) {
      for (Tensor table : tables) {
        kernel.addTable(table, fresh.shape());
      }
      DType dtype = fresh.dtype();
      Program program =
          kernel.program(
              dtype, (readable, values) -> lookup.apply(readable, values).to(dtype).parts());
      map(
          fresh.backend(),
          kernel,
          program,
          fresh.storage(),
          kernel.pin(fresh.storage()),
          fresh.layout());
    }
  }

  /** A view of the elements' bits as another type of the same size. It computes them first. */
  public static Tensor bitsAs(Tensor tensor, DType dtype) {
    Tracking.refuse(tensor);
    return materialize(tensor).as(dtype);
  }

  /**
   * A read-only view of the same values with the same strides, for use at once. If the tensor is a
   * pending copy, that is of the array that it copies, so that a primitive need not wait for it.
   */
  public static Tensor withoutPendingCopies(Tensor tensor) {
    Storage storage = tensor.storage();
    Layout view = tensor.layout();
    for (Expression copy; (copy = storage.expression()) != null; ) {
      PendingRead.Place source =
          copy.call().formula() == IDENTITY
                  && copy.call().arguments()[0] instanceof PendingRead read
                  && read.dtype() == tensor.dtype()
              ? read.place()
              : null;
      if (source == null || !source.layout().stepsLike(copy.layout())) {
        return tensor.readOnlyView(tensor.layout());
      }
      view = view.movedTo(view.offset() + source.layout().offset());
      storage = source.storage();
    }
    boolean isAlike =
        storage.backend() == tensor.backend() && storage.usmType() == tensor.usmType();
    return isAlike && storage.undoLog() == null && storage.tryAddReference()
        ? new Tensor(storage, view, tensor.dtype(), true)
        : tensor.readOnlyView(tensor.layout());
  }

  /**
   * If a tensor is another, or a pending chain of accepted functions of that and of scalars,
   * returns the same chain of a third; otherwise null. Each function takes its array first.
   */
  public static @Nullable Tensor substitute(
      Tensor x, Tensor from, Tensor to, Predicate<Formula> accepts) {
    return substitute(new PendingRead.Place(x.storage(), x.layout()), x.dtype(), from, to, accepts);
  }

  private static @Nullable Tensor substitute(
      PendingRead.Place x, DType type, Tensor from, Tensor to, Predicate<Formula> accepts) {
    if (x.storage() == from.storage()
        && type == from.dtype()
        && x.layout().coincidesWith(from.layout())) {
      return to.view(to.layout());
    }
    Expression pending = x.storage().expression();
    if (pending == null
        || !accepts.test(pending.call().formula())
        || !x.layout().coincidesWith(pending.layout())) {
      return null;
    }
    Argument[] arguments = pending.call().arguments().clone();
    if (!(arguments[0] instanceof PendingRead read)
        || !Stream.of(arguments).skip(1).allMatch(Argument.Parameter.class::isInstance)) {
      return null;
    }
    try (Tensor inner = substitute(read.place(), read.dtype(), from, to, accepts)) {
      if (inner == null) {
        return null;
      }
      arguments[0] = inner;
      Call call = new Call(pending.call().function(), pending.call().formula(), arguments);
      return apply(
          call,
          pending.cost(),
          to.backend(),
          pending.dtype(),
          to.layout().forCopy(Order.K),
          to.usmType());
    }
  }

  /**
   * Whether the tensor is pending, has never been computed, and fits one kernel. If so, this counts
   * as a use, and {@link #withParts} may follow.
   */
  public static boolean tryFuse(Tensor tensor) {
    Expression pending = tensor.storage().expression();
    if (pending == null || pending.hasRun()) {
      return false;
    }
    FusionPolicy.fuseOrMaterializeNow(new Argument[] {tensor});
    return tensor.isPending();
  }

  /**
   * Lets a primitive compute parts of a tensor that {@link #tryFuse} has accepted. They go to a new
   * tensor of its dtype that is too large for the heap, and have about so many elements each.
   */
  public static void withParts(Tensor whole, Tensor scratch, long elements, Consumer<Parts> user) {
    Tracking.refuse(whole);
    Call call = new Call("copy", IDENTITY, whole);
    Backend backend = whole.backend();
    try (KernelCall kernel = KernelCall.over(call.arguments())) {
      kernel.apply(call, whole.dtype());
      Program program = kernel.program(whole.dtype(), ProgramCache.ELEMENT);
      Block output = kernel.pin(scratch.storage()).block();
      boolean onHost = kernel.staysOnHost(backend, elements);
      List<Block> blocks = kernel.blocks(output, onHost);
      Primitives primitives = KernelCall.primitives(backend, elements, onHost);
      user.accept(
          (target, starts) -> {
            LoopNest nest = LoopNest.of(kernel.layoutsOfPart(target, starts));
            primitives.map(new MapPlan(program, nest, blocks));
          });
      kernel.launched(backend);
    }
  }

  /** Whether writing one tensor could change the other. */
  public static boolean mayShareMemory(Tensor one, Tensor other) {
    // Two storages that are shared with other libraries can be the same memory.
    if (one.storage() != other.storage()) {
      return one.storage().isSharedExternally() && other.storage().isSharedExternally();
    }
    return one.dtype().itemSize() == other.dtype().itemSize()
        ? Overlap.isPossible(one.layout(), other.layout())
        : Overlap.isPossible(one.cover(), other.cover());
  }

  /**
   * A copy in new memory on the same device. The source broadcasts to the layout, which has no
   * gaps.
   */
  public static Tensor copy(Tensor source, DType dtype, Layout layout, UsmType usmType) {
    Layout read = Broadcasting.stretchOrDropLeading("copy", source.layout(), layout.shape());
    return Tensor.allocate(source.backend(), dtype, layout, usmType)
        .initialize(copy -> copyPart("copy", copy, layout, source, read));
  }

  /** Returns the tensor once its elements are in memory, or queued to be. */
  public static Tensor materialize(Tensor tensor) {
    materialize(tensor.storage());
    return tensor.requireLive();
  }

  /** Computes a pending storage into memory, unless another thread has freed it meanwhile. */
  static void materialize(Storage storage) {
    Expression planned = storage.expression();
    if (planned != null) {
      compute(storage, planned, true);
      return;
    }
    PendingReduction reduction = storage.reduction();
    if (reduction != null) {
      reduction.compute();
    }
  }

  /**
   * Computes a pending storage from inside an allocation. Returns false, and never waits, if any
   * thread is busy with it, this one included, or if it needs more than one kernel.
   */
  static boolean tryMaterialize(Storage storage) {
    Expression planned = storage.expression();
    PendingReduction reduction = storage.reduction();
    return planned != null
        ? compute(storage, planned, false)
        : reduction != null && reduction.isPending() && reduction.tryCompute();
  }

  /** Returns whether this call filled the storage. */
  private static boolean compute(Storage storage, Expression planned, boolean mayWait) {
    if (!storage.tryAddReference()) {
      return false;
    }
    Call call = planned.call();
    assert planned.dtype() == storage.dtype() && planned.layout().size() == storage.elements();
    ReentrantLock lock = storage.lock();
    boolean isLocked = false;
    try {
      if (mayWait) {
        if (planned.awaitsReduction() && RowFusion.tryCompute(storage)) {
          return true;
        }
        FusionPolicy.prepare(call.arguments());
        lock.lock();
      }
      isLocked = mayWait || (!lock.isHeldByCurrentThread() && lock.tryLock());
      if (!isLocked
          || storage.expression() == null
          || !(mayWait || PendingGraph.fitsAsItIs(call.arguments()))) {
        return false;
      }
      // The inputs are pinned first, so that the allocation does not try to evict them.
      try (KernelCall kernel = KernelCall.over(call.arguments())) {
        Memory fresh = kernel.hold(storage, storage.newMemory());
        kernel.apply(call, planned.dtype());
        Program program = kernel.program(planned.dtype(), ProgramCache.ELEMENT);
        Memory written = map(storage.backend(), kernel, program, storage, fresh, planned.layout());
        if (!written.tryRetain()) {
          throw new AssertionError(call.function() + " has let go of its result's memory");
        }
        storage.publish(written);
      }
      FusionPolicy.noteStored(planned);
      return true;
    } finally {
      if (isLocked) {
        lock.unlock();
      }
      storage.dropReference();
    }
  }

  /** Starts the work for all the tensors, and only then waits for each. */
  public static void awaitAll(List<Tensor> tensors) {
    tensors.forEach(Tensor::requireLive);
    tensors.forEach(Planner::materialize);
    tensors.forEach(Planner::await);
  }

  /** Waits until the tensor's elements are in its memory. */
  public static void await(Tensor tensor) {
    try (Memory memory = tensor.pin()) {
      memory.block().awaitQueuedWork();
    }
  }

  /** Copies a tensor in memory into a new one of its shape, which no other thread can see yet. */
  public static void initialize(Tensor fresh, Tensor source) {
    if (Tracking.sees(fresh, source)) {
      assign("copy", fresh, source);
    } else {
      copyValues(fresh, source);
    }
  }

  /** As {@link #initialize}, for copies that only move a storage's values, which no tape sees. */
  static void copyValues(Tensor fresh, Tensor source) {
    boolean asBits = movesAsBits(fresh, source);
    try (Tensor to = viewToCopy(fresh, fresh.layout(), asBits);
        Tensor from = viewToCopy(source, source.layout(), asBits)) {
      run(to, new Call("copy", IDENTITY, from));
    }
  }

  /**
   * Copies or converts part of a tensor to a place in a new one, which no other thread can see yet.
   * The two layouts have one shape.
   */
  public static void copyPart(
      String function, Tensor fresh, Layout place, Tensor source, Layout part) {
    if (movesAsBits(fresh, source)
        && place.size() > 0
        && !Tracking.sees(fresh, source)
        && Transfers.tryCopyInJava(fresh.dtype(), source.storage(), part, fresh.storage(), place)) {
      return;
    }
    try (Tensor to = fresh.view(place);
        Tensor from = source.view(part)) {
      assign(function, to, from);
    }
  }

  /** Launches a call with no write barrier: the target is new, or the barrier has run. */
  static void run(Tensor target, Call call) {
    run(target.backend(), target.storage(), target.dtype(), target.layout(), call);
  }

  private static void run(Backend backend, Storage storage, DType dtype, Layout layout, Call call) {
    if (call.formula() == IDENTITY
        && call.arguments()[0] instanceof Tensor source
        && source.dtype() == dtype
        && !source.isPending()
        && source.shape().equals(layout.shape())
        && Transfers.tryCopyInJava(dtype, source.storage(), source.layout(), storage, layout)) {
      return;
    }
    if (EagerCall.suits(backend, layout.size())) {
      try (Memory memory = storage.pin()) {
        if (storage.suitsJava(memory)
            && EagerCall.tryRun(call, backend, memory.block(), dtype, layout)) {
          return;
        }
      }
    }
    for (Argument argument : call.arguments()) {
      if (argument instanceof Tensor tensor && !tensor.shape().equals(layout.shape())) {
        throw new AssertionError(tensor.shape() + " was not broadcast to " + layout.shape());
      }
    }
    try (KernelCall kernel = KernelCall.over(call.arguments())) {
      kernel.apply(call, dtype);
      Program program = kernel.program(dtype, ProgramCache.ELEMENT);
      map(backend, kernel, program, storage, kernel.pin(storage), layout);
    }
  }

  /** Returns the memory that it wrote: the output, or a copy of it that a kernel can reach. */
  private static Memory map(
      Backend backend,
      KernelCall kernel,
      Program program,
      Storage storage,
      Memory output,
      Layout layout) {
    boolean inJava = kernel.staysOnHost(backend, layout.size());
    Memory written = kernel.reachable(storage, output, inJava);
    List<Block> blocks = kernel.blocks(written.block(), inJava);
    LoopNest nest = LoopNest.of(kernel.layouts(layout));
    KernelCall.primitives(backend, layout.size(), inJava).map(new MapPlan(program, nest, blocks));
    kernel.launched(backend);
    return written;
  }

  /**
   * Elements that need no conversion move as bits, which needs fewer kernels and keeps NaN
   * payloads.
   */
  private static boolean movesAsBits(Tensor target, Tensor source) {
    return source.dtype() == target.dtype() && !source.isPending();
  }

  private static Tensor viewToCopy(Tensor tensor, Layout layout, boolean asBits) {
    return asBits ? tensor.asBits(layout) : tensor.view(layout);
  }
}
