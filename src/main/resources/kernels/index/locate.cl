// Lists the indices of true elements on a CPU. Each work-item takes RUN consecutive flags, and
// `earlier` says where its part of the list starts and ends.

typedef struct {
  long runs, flags, first_flag, indices;
} Geometry;

kernel void locate(const Geometry geometry, global long *indices, global const uchar *flags,
                   global const long *earlier) {
  RETURN_IF_IDLE
  const long run = get_global_id(0);
  if (run >= geometry.runs) return;
  const long last = min(run * RUN + RUN, geometry.flags);
  const long end = min(run + 1 < geometry.runs ? earlier[run + 1] : LONG_MAX, geometry.indices);
  // A false element's index is overwritten by the next, which avoids an unpredictable branch.
  for (long i = run * RUN, next = earlier[run]; i < last && next < end; i++) {
    indices[next] = i;
    next += flags[geometry.first_flag + i] != 0;
  }
}
