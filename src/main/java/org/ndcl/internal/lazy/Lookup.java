package org.ndcl.internal.lazy;

import org.ndcl.internal.backend.Table;
import org.ndcl.internal.backend.Value;

/** A formula that also reads tables, at places that it computes. */
@FunctionalInterface
public interface Lookup {
  Value apply(Table[] tables, Value[] arguments);
}
