package org.ndcl.internal.lazy;

import org.ndcl.internal.ir.Table;
import org.ndcl.internal.ir.Value;

/** A formula that also reads tables, at places that it computes. */
@FunctionalInterface
public interface Lookup {
  Value apply(Table[] tables, Value[] arguments);
}
