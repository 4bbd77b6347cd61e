package org.ndcl.core;

/**
 * A snapshot of a device's counters since the program started.
 *
 * <p>Sizes are those of the allocations, which are rounded up by at most one sixteenth, or where
 * the host has plenty of memory, to a pooled block of less than twice the size. Small arrays that
 * still lie on the Java heap, and memory lent by another library, are not counted.
 *
 * @param bytesInUse memory held by arrays that are neither released nor collected
 * @param bytesPooled memory kept for reuse
 * @param peakBytes the greatest {@code bytesInUse} so far
 * @param kernelsBuilt OpenCL kernels compiled
 * @param kernelsLaunched passes over array memory, as OpenCL kernels or as Java loops
 * @param bytesTransferred bytes moved between the device and the host or another device
 */
public record DeviceStats(
    long bytesInUse,
    long bytesPooled,
    long peakBytes,
    long kernelsBuilt,
    long kernelsLaunched,
    long bytesTransferred) {}
