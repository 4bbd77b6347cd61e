/**
 * What all families of functions share: options, dtype promotion, devices, views and temporaries.
 * Each subpackage is one family, which checks its arguments and composes primitives.
 */
@NullMarked
package org.ndcl.internal.ops;

import org.jspecify.annotations.NullMarked;
