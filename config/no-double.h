// What Clang's own table of built-in functions leaves out on a device without double.
float __attribute__((overloadable)) vload_half(size_t offset, constant half *p);
