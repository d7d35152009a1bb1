// The Node-API addon. src/nn/native-kernels.ts declares what it exports.
#include <node_api.h>

#include "call.h"

#if defined(__x86_64__)
#include <cpuid.h>
extern const Kernel avx512_bf16[], avx512_vnni[], avx512[], avx2[];
#else
extern const Kernel neon_dotprod[], neon[];
extern "C" unsigned long getauxval(unsigned long);
#endif

#if defined(__linux__)
extern "C" int madvise(void*, size_t, int);
#endif

#if defined(_WIN32)
// An import would name node.exe, and fail in a host with another name, such as Electron. So the running program is asked.
extern "C" void* GetModuleHandleW(const wchar_t*);
extern "C" void* GetProcAddress(void*, const char*);
#define NAPI(name) \
  [] { \
    static void* found; \
    if (!found) found = GetProcAddress(GetModuleHandleW(nullptr), "napi_" #name); \
    return reinterpret_cast<decltype(&napi_##name)>(found); \
  }()
#else
#define NAPI(name) napi_##name
#endif

namespace {

// The elements of a typed array whose elements have the given size; nothing for any other value.
Buffer bufferOf(napi_env env, napi_value value, int elementSize) {
  napi_typedarray_type type;
  size_t length;
  void* data;
  if (NAPI(get_typedarray_info)(env, value, &type, &length, &data, nullptr, nullptr) != napi_ok) return {0, 0};
  bool fits = elementSize == 8 ? type == napi_float64_array : type == napi_float32_array || type == napi_int32_array;
  return {reinterpret_cast<uintptr_t>(data), fits ? int64_t(length) : 0};
}

// kernel(fields, buffers...)
napi_value callKernel(napi_env env, napi_callback_info info) {
  napi_value values[1 + MAX_ARGUMENTS];
  size_t count = 1 + MAX_ARGUMENTS;
  void* kernel;
  if (NAPI(get_cb_info)(env, info, &count, values, nullptr, &kernel) != napi_ok) return nullptr;

  Result result = REFUSED;
  Buffer fields = bufferOf(env, values[0], 8);
  if (fields.length >= 4 * MAX_ARGUMENTS) {
    Call call;
    call.fields = reinterpret_cast<const double(*)[4]>(fields.address);
    for (size_t i = 0; i < MAX_ARGUMENTS; i++) {
      call.buffers[i] = i + 1 < count ? bufferOf(env, values[i + 1], 4) : Buffer{0, 0};
    }
    result = static_cast<const Kernel*>(kernel)->run(call);
  }
  napi_value value = nullptr;
  NAPI(create_double)(env, result, &value);
  return value;
}

// adopt(buffer) asks for huge pages under it, which spare the walks through page tables that strided reads cause.
// It returns the first element that begins a cache line, since JavaScript cannot see addresses.
napi_value adopt(napi_env env, napi_callback_info info) {
  napi_value value = nullptr;
  size_t count = 1;
  if (NAPI(get_cb_info)(env, info, &count, &value, nullptr, nullptr) != napi_ok) return nullptr;
  Buffer buffer = bufferOf(env, value, 4);
#if defined(__linux__)
  constexpr uintptr_t HUGE_PAGE = 1 << 21;
  constexpr int USE_HUGE_PAGES = 14;
  uintptr_t first = (buffer.address + HUGE_PAGE - 1) & -HUGE_PAGE, end = (buffer.address + 4 * buffer.length) & -HUGE_PAGE;
  if (first < end) madvise(reinterpret_cast<void*>(first), end - first, USE_HUGE_PAGES);
#endif
  NAPI(create_double)(env, -buffer.address % 64 / 4, &value);
  return value;
}

void offer(napi_env env, napi_value offered, const char* instructionSet, const Kernel* table) {
  napi_value kernels, function;
  NAPI(create_object)(env, &kernels);
  for (const Kernel* kernel = table; kernel->name; kernel++) {
    NAPI(create_function)(env, kernel->name, NAPI_AUTO_LENGTH, callKernel, const_cast<Kernel*>(kernel), &function);
    NAPI(set_named_property)(env, kernels, kernel->name, function);
  }
  NAPI(set_named_property)(env, offered, instructionSet, kernels);
}

#if defined(__x86_64__)

bool has(unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; }

void offerSupported(napi_env env, napi_value offered) {
  unsigned a, b, c, d;
  if (!__get_cpuid(1, &a, &b, &c, &d) || !has(c, bit_OSXSAVE | bit_FMA)) return;
  // The operating system must save the wide registers too.
  unsigned saved;
  asm volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
  if (!__get_cpuid_count(7, 0, &a, &b, &c, &d) || !has(b, bit_AVX2) || !has(saved, 0x6)) return;
  bool wide = has(saved, 0xe6) && has(b, bit_AVX512F | bit_AVX512DQ | bit_AVX512BW | bit_AVX512VL);
  bool vnni = wide && has(c, bit_AVX512VNNI);
  bool bf16 = vnni && a >= 1 && __get_cpuid_count(7, 1, &a, &b, &c, &d) && has(a, bit_AVX512BF16);
  if (bf16) offer(env, offered, "avx512-bf16", avx512_bf16);
  if (vnni) offer(env, offered, "avx512-vnni", avx512_vnni);
  if (wide) offer(env, offered, "avx512", avx512);
  offer(env, offered, "avx2", avx2);
}

#else

void offerSupported(napi_env env, napi_value offered) {
#if defined(__APPLE__)
  const bool dotProduct = true;
#else
  constexpr unsigned long HARDWARE_CAPABILITIES = 16, DOT_PRODUCT = 1 << 20;
  const bool dotProduct = getauxval(HARDWARE_CAPABILITIES) & DOT_PRODUCT;
#endif
  if (dotProduct) offer(env, offered, "neon-dotprod", neon_dotprod);
  offer(env, offered, "neon", neon);
}

#endif

}  // namespace

NAPI_MODULE_INIT() {
  napi_value instructionSets, function;
  NAPI(create_object)(env, &instructionSets);
  offerSupported(env, instructionSets);
  NAPI(set_named_property)(env, exports, "instructionSets", instructionSets);
  NAPI(create_function)(env, "adopt", NAPI_AUTO_LENGTH, adopt, nullptr, &function);
  NAPI(set_named_property)(env, exports, "adopt", function);
  return exports;
}
