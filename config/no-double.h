// What Clang's own table of built-in functions leaves out on a device without double.
float __attribute__((overloadable)) vload_half(size_t offset, constant half *p);

// Any warning fails the run, since Clang has no switch for the one about a literal of type double.
#pragma clang diagnostic ignored "-Wpass-failed"
