/** Arrays larger than one machine, on Apache Spark. Start from {@link org.ndcl.spark.NdSpark}. */
@NullMarked
package org.ndcl.spark;

import org.jspecify.annotations.NullMarked;
