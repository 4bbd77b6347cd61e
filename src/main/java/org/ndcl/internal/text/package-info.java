/** Arrays as text, character for character as NumPy 2 prints them, and text in messages. */
@NullMarked
package org.ndcl.internal.text;

import org.jspecify.annotations.NullMarked;
