// An OpenCL layer that makes PoCL's devices describe themselves as GPUs, and keep to the limits that
// they describe. MockGpu.java builds and configures it for tests. It needs ocl-icd 2.3. By hand:
//
//   cc -shared -fPIC src/test/c/mock-gpu.c -o mock-gpu.so
//   OPENCL_LAYERS=$PWD/mock-gpu.so MOCK_DEVICES=xe,h100 POCL_DEVICES='pthread pthread' java ...
//
// MOCK_DEVICES=NAME,...  a row of GPUS for each of PoCL's devices; any other name leaves the CPU as it is
// MOCK_LOG=FILE          appends a line for each build, launch, allocation, transfer and wait
// MOCK_DUMP=FOLDER       writes each program's source there
// MOCK_MEMORY=BYTES      the memory that each GPU reports
// MOCK_FREE_MEMORY=BYTES what they really have: the first use of a buffer beyond it is CL_OUT_OF_RESOURCES
// MOCK_KERNEL_GROUP=N    the largest work-group of every kernel, where that is below the device's
// MOCK_BROKEN_PLATFORM=1 lists first a platform that fails when it is asked for its devices
// MOCK_DRY=1             builds and runs nothing, and reads give zeros: the time left is the host's
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_layer.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  const char *name, *version;
  bool has_double, is_integrated;
  cl_ulong local_bytes, group_size;
  cl_uint units;
  bool is_cpu, is_embedded;
} Gpu;

static const Gpu GPUS[] = {
    {"h100", "OpenCL 3.0 ", true, false, 49152, 1024, 132},
    {"small-card", "OpenCL 3.0 ", true, false, 49152, 1024, 14},
    {"arc", "OpenCL 3.0 ", false, false, 65536, 1024, 512},
    {"meteor-lake", "OpenCL 3.0 ", true, true, 65536, 1024, 128},
    {"xe", "OpenCL 3.0 ", false, true, 65536, 512, 96},
    {"apple", "OpenCL 1.2 ", false, true, 32768, 256, 8},
    {"clover", "OpenCL 1.1 ", true, false, 32768, 256, 36},
    {"embedded", "OpenCL 3.0 ", false, true, 32768, 256, 1, .is_embedded = true},
    {"llvmpipe", "OpenCL 3.0 ", false, true, 32768, 1024, 8, .is_cpu = true}};

#define MAX_DEVICES 8
#define BROKEN_PLATFORM ((cl_platform_id) &layer)
#define DRY_HANDLE ((void *) 8)

static struct _cl_icd_dispatch layer;
static const struct _cl_icd_dispatch *driver;
static cl_device_id devices[MAX_DEVICES];
static const Gpu *descriptions[MAX_DEVICES];
static const char *dump;
static cl_ulong memory, free_memory, kernel_group, has_broken_platform, dry;
static int log_file = -1;

#define LOG(...) ((void) (log_file >= 0 && dprintf(log_file, __VA_ARGS__)))
// The last parameters of every query, and of every command.
#define QUERY size_t room, void *out, size_t *needed
#define EVENTS cl_uint waits, const cl_event *events, cl_event *event
#define ANSWER(type, value) return answer(&(type){value}, sizeof(type), room, out, needed)
#define ANSWER_TEXT(text) return answer(text, strlen(text) + 1, room, out, needed)
// Makes a command's call, unless the run is dry.
#define ENQUEUE(call, ...) (dry ? complete(event) : driver->call(__VA_ARGS__, waits, events, event))

static cl_int answer(const void *value, size_t size, QUERY) {
  if (needed) *needed = size;
  if (out && room < size) return CL_INVALID_VALUE;
  if (out) memcpy(out, value, size);
  return CL_SUCCESS;
}

static void *with_status(void *handle, cl_int value, cl_int *status) {
  if (status) *status = value;
  return handle;
}

static cl_int complete(cl_event *event) {
  if (event) *event = DRY_HANDLE;
  return CL_SUCCESS;
}

// Platforms and devices

// Null for a device that stays a CPU.
static const Gpu *gpu_of(cl_device_id device) {
  for (int i = 0; i < MAX_DEVICES; i++)
    if (devices[i] == device) return descriptions[i];
  return NULL;
}

static cl_int platform_ids(cl_uint room, cl_platform_id *out, cl_uint *count) {
  if (out) out[0] = BROKEN_PLATFORM;
  cl_uint real = 0;
  cl_int status = driver->clGetPlatformIDs(room > 1 ? room - 1 : 0, room > 1 ? out + 1 : NULL, &real);
  if (count) *count = real + 1;
  return status;
}

static cl_int platform_info(cl_platform_id platform, cl_platform_info what, QUERY) {
  if (platform == BROKEN_PLATFORM) ANSWER_TEXT("Broken platform");
  return driver->clGetPlatformInfo(platform, what, room, out, needed);
}

static cl_int device_ids(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *out, cl_uint *count) {
  if (platform == BROKEN_PLATFORM) return CL_OUT_OF_HOST_MEMORY;
  // As rusticl does.
  if (type > CL_DEVICE_TYPE_ALL) return CL_INVALID_DEVICE_TYPE;
  driver->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, devices, NULL);
  return driver->clGetDeviceIDs(platform, type, room, out, count);
}

static cl_int device_info(cl_device_id device, cl_device_info what, QUERY) {
  const Gpu *gpu = gpu_of(device);
  if (gpu) switch (what) {
    case CL_DEVICE_TYPE: ANSWER(cl_ulong, gpu->is_cpu ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_PROFILE: ANSWER_TEXT(gpu->is_embedded ? "EMBEDDED_PROFILE" : "FULL_PROFILE");
    case CL_DEVICE_NAME: ANSWER_TEXT(gpu->name);
    case CL_DEVICE_VERSION: ANSWER_TEXT(gpu->version);
    case CL_DEVICE_EXTENSIONS: ANSWER_TEXT(gpu->has_double ? "cl_khr_fp64" : "cl_khr_icd");
    case CL_DEVICE_HOST_UNIFIED_MEMORY: ANSWER(cl_bool, gpu->is_integrated);
    case CL_DEVICE_SVM_CAPABILITIES: ANSWER(cl_ulong, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER);
    case CL_DEVICE_LOCAL_MEM_SIZE: ANSWER(cl_ulong, gpu->local_bytes);
    case CL_DEVICE_MAX_COMPUTE_UNITS: ANSWER(cl_uint, gpu->units);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE: ANSWER(cl_ulong, gpu->group_size);
    case CL_DEVICE_GLOBAL_MEM_SIZE: if (memory) ANSWER(cl_ulong, memory); break;
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE: if (memory) ANSWER(cl_ulong, memory / 4); break;
  }
  return driver->clGetDeviceInfo(device, what, room, out, needed);
}

// Lazy allocation. These records are kept only under MOCK_FREE_MEMORY.

typedef struct Buffer {
  struct Buffer *next;
  cl_mem handle;
  size_t size;
  int references;
  bool is_resident;
  // Where it was last set as an argument.
  cl_kernel kernel;
  cl_uint argument;
} Buffer;

static Buffer *buffers;
static size_t resident_bytes;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

// Gives memory to one buffer or to a kernel's arguments, and returns false if there is too little.
static bool make_resident(cl_mem handle, cl_kernel kernel) {
  bool fits = true;
  pthread_mutex_lock(&lock);
  for (Buffer *b = buffers; b && fits; b = b->next) {
    if (b->is_resident || (kernel ? b->kernel != kernel : b->handle != handle)) continue;
    fits = b->is_resident = resident_bytes + b->size <= free_memory;
    if (fits) resident_bytes += b->size;
    else LOG("exhausted %zu\n", b->size);
  }
  pthread_mutex_unlock(&lock);
  return fits;
}

static void add_references(cl_mem handle, int change) {
  pthread_mutex_lock(&lock);
  Buffer **link = &buffers;
  while (*link && (*link)->handle != handle) link = &(*link)->next;
  Buffer *b = *link;
  if (b && (b->references += change) == 0) {
    if (b->is_resident) resident_bytes -= b->size;
    *link = b->next;
    free(b);
  }
  pthread_mutex_unlock(&lock);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *status) {
  bool is_pinned = flags & CL_MEM_ALLOC_HOST_PTR;
  // A buffer over SVM or over the caller's memory allocates nothing.
  if (!(flags & CL_MEM_USE_HOST_PTR)) LOG("%s %zu\n", is_pinned ? "pinned" : "buffer", size);
  if (dry) return with_status(DRY_HANDLE, CL_SUCCESS, status);
  cl_mem handle = driver->clCreateBuffer(context, flags, size, host, status);
  if (handle && free_memory && !is_pinned) {
    Buffer *b = malloc(sizeof *b);
    pthread_mutex_lock(&lock);
    *b = (Buffer){.next = buffers, .handle = handle, .size = size, .references = 1};
    buffers = b;
    pthread_mutex_unlock(&lock);
  }
  return handle;
}

static cl_mem create_sub_buffer(cl_mem whole, cl_mem_flags flags, cl_buffer_create_type type, const void *region, cl_int *status) {
  return dry ? with_status(DRY_HANDLE, CL_SUCCESS, status) : driver->clCreateSubBuffer(whole, flags, type, region, status);
}

static cl_int retain_buffer(cl_mem buffer) {
  add_references(buffer, 1);
  return dry ? CL_SUCCESS : driver->clRetainMemObject(buffer);
}

static cl_int release_buffer(cl_mem buffer) {
  LOG("release 0\n");
  add_references(buffer, -1);
  return dry ? CL_SUCCESS : driver->clReleaseMemObject(buffer);
}

static void *allocate_svm(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
  static _Atomic size_t dry_address = 1UL << 44;
  LOG("svm %zu\n", size);
  return dry ? (void *) (dry_address += 4096) : driver->clSVMAlloc(context, flags, size, alignment);
}

// Programs and kernels

static void dump_source(const char *text) {
  unsigned long hash = 5381;
  for (const char *c = text; *c; c++) hash = hash * 33 + *c;
  char path[4096];
  snprintf(path, sizeof path, "%s/%016lx.cl", dump, hash);
  FILE *file = fopen(path, "w");
  if (!file) return;
  fputs(text, file);
  fclose(file);
}

static cl_program create_program(cl_context context, cl_uint count, const char **texts, const size_t *lengths, cl_int *status) {
  if (dump) dump_source(texts[0]);
  if (dry) return with_status(DRY_HANDLE, CL_SUCCESS, status);
  return driver->clCreateProgramWithSource(context, count, texts, lengths, status);
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *targets, const char *options,
                    void (*notify)(cl_program, void *), void *data) {
  LOG("build 0\n");
  return dry ? CL_SUCCESS : driver->clBuildProgram(program, count, targets, options, notify, data);
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
  pthread_mutex_lock(&lock);
  for (Buffer *b = buffers; b; b = b->next) {
    if (value && size == sizeof(cl_mem) && !memcmp(value, &b->handle, size)) b->kernel = kernel, b->argument = index;
    else if (b->kernel == kernel && b->argument == index) b->kernel = NULL;
  }
  pthread_mutex_unlock(&lock);
  return dry ? CL_SUCCESS : driver->clSetKernelArg(kernel, index, size, value);
}

static size_t group_limit(const Gpu *gpu) {
  return kernel_group && kernel_group < gpu->group_size ? kernel_group : gpu->group_size;
}

static cl_int kernel_group_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info what, QUERY) {
  const Gpu *gpu = gpu_of(device);
  if (gpu && what == CL_KERNEL_WORK_GROUP_SIZE) ANSWER(size_t, group_limit(gpu));
  if (dry) ANSWER(size_t, 32);
  return driver->clGetKernelWorkGroupInfo(kernel, device, what, room, out, needed);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const size_t *offset, const size_t *global,
                     const size_t *local, EVENTS) {
  size_t items = 1, group = 1;
  for (cl_uint i = 0; i < axes; i++) items *= global[i], group *= local ? local[i] : 1;
  cl_device_id device;
  driver->clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL);
  char name[256] = "";
  cl_ulong local_bytes = 0;
  if (!dry) {
    driver->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    driver->clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes, &local_bytes, NULL);
  }
  const Gpu *gpu = gpu_of(device);
  if (gpu && group > group_limit(gpu)) return CL_INVALID_WORK_GROUP_SIZE;
  if (gpu && (local_bytes > gpu->local_bytes || !make_resident(NULL, kernel))) return CL_OUT_OF_RESOURCES;
  LOG("launch %zu %zu %s\n", items, group, dry ? (char *) kernel : name);
  return ENQUEUE(clEnqueueNDRangeKernel, queue, kernel, axes, offset, global, local);
}

// Transfers and waits

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size, void *host, EVENTS) {
  if (!make_resident(buffer, NULL)) return CL_OUT_OF_RESOURCES;
  LOG("read %zu %s\n", size, blocking ? "blocking" : "queued");
  if (dry) memset(host, 0, size);
  return ENQUEUE(clEnqueueReadBuffer, queue, buffer, blocking, offset, size, host);
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size, const void *host, EVENTS) {
  if (!make_resident(buffer, NULL)) return CL_OUT_OF_RESOURCES;
  LOG("write %zu %s\n", size, blocking ? "blocking" : "queued");
  return ENQUEUE(clEnqueueWriteBuffer, queue, buffer, blocking, offset, size, host);
}

static cl_int copy_buffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset, size_t size, EVENTS) {
  if (!make_resident(from, NULL) || !make_resident(to, NULL)) return CL_OUT_OF_RESOURCES;
  LOG("copy %zu\n", size);
  return ENQUEUE(clEnqueueCopyBuffer, queue, from, to, from_offset, to_offset, size);
}

static cl_int migrate(cl_command_queue queue, cl_uint count, const cl_mem *moved, cl_mem_migration_flags flags, EVENTS) {
  for (cl_uint i = 0; i < count; i++)
    if (!make_resident(moved[i], NULL)) return CL_OUT_OF_RESOURCES;
  return ENQUEUE(clEnqueueMigrateMemObjects, queue, count, moved, flags);
}

static void *map(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags, size_t offset, size_t size, EVENTS,
                 cl_int *status) {
  if (!make_resident(buffer, NULL)) return with_status(NULL, CL_OUT_OF_RESOURCES, status);
  LOG("map %zu %s\n", size, blocking ? "blocking" : "queued");
  if (dry) return with_status(calloc(size, 1), complete(event), status);
  return driver->clEnqueueMapBuffer(queue, buffer, blocking, flags, offset, size, waits, events, event, status);
}

static cl_int unmap(cl_command_queue queue, cl_mem buffer, void *host, EVENTS) {
  if (dry) free(host);
  return ENQUEUE(clEnqueueUnmapMemObject, queue, buffer, host);
}

static cl_int finish(cl_command_queue queue) {
  LOG("wait 0 queue\n");
  return dry ? CL_SUCCESS : driver->clFinish(queue);
}

static cl_int wait_for(cl_uint count, const cl_event *events) {
  LOG("wait 0 event\n");
  return dry ? CL_SUCCESS : driver->clWaitForEvents(count, events);
}

// Calls that only a dry run replaces

static cl_int succeed() { return CL_SUCCESS; }

static cl_kernel dry_kernel(cl_program program, const char *name, cl_int *status) {
  return with_status(strdup(name), CL_SUCCESS, status);
}

static cl_int dry_event_info(cl_event event, cl_event_info what, QUERY) { ANSWER(cl_int, CL_COMPLETE); }

static void skip_the_rest(void) {
  layer.clCreateKernel = dry_kernel;
  layer.clGetEventInfo = dry_event_info;
#define SKIP(call) layer.call = (void *) succeed
  SKIP(clFlush), SKIP(clSVMFree), SKIP(clRetainEvent), SKIP(clReleaseEvent), SKIP(clReleaseKernel), SKIP(clReleaseProgram);
  SKIP(clGetProgramInfo), SKIP(clEnqueueFillBuffer);
}

// The layer's entry points

static cl_ulong setting(const char *name) {
  const char *text = getenv(name);
  return text ? strtoull(text, NULL, 10) : 0;
}

static void read_settings(void) {
  char *names = strdup(getenv("MOCK_DEVICES") ?: "h100"), *rest = names, *name;
  for (int i = 0; i < MAX_DEVICES && (name = strsep(&rest, ",")); i++)
    for (size_t row = 0; row < sizeof GPUS / sizeof *GPUS; row++)
      if (!strcmp(name, GPUS[row].name)) descriptions[i] = GPUS + row;
  free(names);
  if (getenv("MOCK_LOG")) log_file = open(getenv("MOCK_LOG"), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
  dump = getenv("MOCK_DUMP");
  dry = setting("MOCK_DRY");
  memory = setting("MOCK_MEMORY") ?: dry ? 80UL << 30 : 0;
  free_memory = setting("MOCK_FREE_MEMORY");
  kernel_group = setting("MOCK_KERNEL_GROUP");
  has_broken_platform = setting("MOCK_BROKEN_PLATFORM");
}

cl_int clGetLayerInfo(cl_layer_info what, QUERY) {
  if (what != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
  ANSWER(cl_uint, CL_LAYER_API_VERSION_100);
}

cl_int clInitLayer(cl_uint entries, const struct _cl_icd_dispatch *target, cl_uint *count, const struct _cl_icd_dispatch **own) {
  driver = target;
  read_settings();
  layer = (struct _cl_icd_dispatch){
      .clGetPlatformIDs = has_broken_platform ? platform_ids : NULL,
      .clGetPlatformInfo = platform_info,
      .clGetDeviceIDs = device_ids,
      .clGetDeviceInfo = device_info,
      .clCreateBuffer = create_buffer,
      .clCreateSubBuffer = create_sub_buffer,
      .clRetainMemObject = retain_buffer,
      .clReleaseMemObject = release_buffer,
      .clSVMAlloc = allocate_svm,
      .clCreateProgramWithSource = create_program,
      .clBuildProgram = build,
      .clSetKernelArg = set_argument,
      .clGetKernelWorkGroupInfo = kernel_group_info,
      .clEnqueueNDRangeKernel = launch,
      .clEnqueueReadBuffer = read_buffer,
      .clEnqueueWriteBuffer = write_buffer,
      .clEnqueueCopyBuffer = copy_buffer,
      .clEnqueueMigrateMemObjects = migrate,
      .clEnqueueMapBuffer = map,
      .clEnqueueUnmapMemObject = unmap,
      .clFinish = finish,
      .clWaitForEvents = wait_for};
  if (dry) skip_the_rest();
  *own = &layer;
  *count = sizeof layer / sizeof(void *);
  return CL_SUCCESS;
}
