/**
 * Wraps the driver's queues, buffers, programs and launches, and protects the JVM from the driver's
 * side effects.
 */
@NullMarked
package org.ndcl.internal.opencl.runtime;

import org.jspecify.annotations.NullMarked;
