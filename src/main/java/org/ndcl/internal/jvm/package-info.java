/** The primitives in plain Java, for the embedded device and for small work on CPUs. */
@NullMarked
package org.ndcl.internal.jvm;

import org.jspecify.annotations.NullMarked;
