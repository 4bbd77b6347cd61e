/** What a device implements, and what devices share: memory, plans and scalar operations. */
@NullMarked
package org.ndcl.internal.backend;

import org.jspecify.annotations.NullMarked;
