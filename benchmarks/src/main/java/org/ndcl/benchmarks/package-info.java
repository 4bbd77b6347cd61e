/** Times ndcl and its peers on the same inputs. Start it with {@code benchmarks/run}. */
@NullMarked
package org.ndcl.benchmarks;

import org.jspecify.annotations.NullMarked;
