/**
 * Helps to test code that uses arrays: AssertJ assertions, and a JUnit 5 annotation that runs a
 * test on each device. Both libraries are optional dependencies of ndcl, so declare them yourself.
 */
@NullMarked
package org.ndcl.testing;

import org.jspecify.annotations.NullMarked;
