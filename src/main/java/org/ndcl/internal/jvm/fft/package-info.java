/** The passes of a Fourier transform, in plain Java. */
@NullMarked
package org.ndcl.internal.jvm.fft;

import org.jspecify.annotations.NullMarked;
