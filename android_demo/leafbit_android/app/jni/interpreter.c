// Interpreter.java's native methods: TFLite's C interface, with leafbit's delegate added.
#include <jni.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void *TfLiteModelCreate(const void *data, size_t size), TfLiteModelDelete(void *);
void *TfLiteInterpreterOptionsCreate(), TfLiteInterpreterOptionsDelete(void *);
void TfLiteInterpreterOptionsSetNumThreads(void *, int32_t threads);
void TfLiteInterpreterOptionsAddDelegate(void *, void *delegate);
void *TfLiteInterpreterCreate(void *model, void *options), TfLiteInterpreterDelete(void *);
int TfLiteInterpreterAllocateTensors(void *), TfLiteInterpreterInvoke(void *);
void *TfLiteInterpreterGetInputTensor(void *, int32_t index);
void *TfLiteInterpreterGetOutputTensor(void *, int32_t index);
void *TfLiteTensorData(void *);
size_t TfLiteTensorByteSize(void *);
const char *TfLiteVersion(), *leafbit_kernel(int rank);
void *tflite_plugin_create_delegate(char **keys, char **values, size_t count, void *report);
void tflite_plugin_destroy_delegate(void *);

// The number of threads comes first. What follows differs among versions, and is left at default.
typedef struct {
  int32_t threads;
  int64_t rest[32];
} XnnpackOptions;
XnnpackOptions TfLiteXNNPackDelegateOptionsDefault();
void *TfLiteXNNPackDelegateCreate(const XnnpackOptions *), TfLiteXNNPackDelegateDelete(void *);

typedef struct {
  void *model, *delegate, *xnnpack, *interpreter;
} Handle;

#ifdef __x86_64__
#include <cpuid.h>
// This version aligns XNNPACK's memory to 32 bytes on Android, on which its AVX-512 kernels crash.
static bool xnnpack_is_safe() {
  unsigned a, b, c, d;
  return strcmp(TfLiteVersion(), "2.16.1") ||
         !(__get_cpuid_count(7, 0, &a, &b, &c, &d) && b & bit_AVX512F);
}
#else
static bool xnnpack_is_safe() { return true; }
#endif

#define METHOD(result, name, ...)                      \
  JNIEXPORT result Java_org_leafbit_Interpreter_##name( \
      [[maybe_unused]] JNIEnv *env, [[maybe_unused]] jclass type __VA_OPT__(,) __VA_ARGS__)

METHOD(void, destroy, jlong address) {
  Handle *handle = (Handle *)(intptr_t)address;
  if (handle->interpreter) TfLiteInterpreterDelete(handle->interpreter);
  if (handle->xnnpack) TfLiteXNNPackDelegateDelete(handle->xnnpack);
  if (handle->model) TfLiteModelDelete(handle->model);
  tflite_plugin_destroy_delegate(handle->delegate);
  free(handle);
}

// Returns 0 if the runtime refuses the model. The buffer must outlive the handle.
METHOD(jlong, create, jobject buffer, jint threads) {
  Handle *handle = calloc(1, sizeof *handle);
  if (!handle) return 0;
  handle->model = TfLiteModelCreate((*env)->GetDirectBufferAddress(env, buffer),
                                    (*env)->GetDirectBufferCapacity(env, buffer));
  handle->delegate = tflite_plugin_create_delegate(nullptr, nullptr, 0, nullptr);
  // Unlike the Java interface, the C one does not add XNNPACK by itself.
  XnnpackOptions settings = TfLiteXNNPackDelegateOptionsDefault();
  settings.threads = threads;
  if (xnnpack_is_safe()) handle->xnnpack = TfLiteXNNPackDelegateCreate(&settings);
  if (handle->model && handle->delegate) {
    void *options = TfLiteInterpreterOptionsCreate();
    TfLiteInterpreterOptionsSetNumThreads(options, threads);
    TfLiteInterpreterOptionsAddDelegate(options, handle->delegate);
    if (handle->xnnpack) TfLiteInterpreterOptionsAddDelegate(options, handle->xnnpack);
    handle->interpreter = TfLiteInterpreterCreate(handle->model, options);
    TfLiteInterpreterOptionsDelete(options);
  }
  if (handle->interpreter && !TfLiteInterpreterAllocateTensors(handle->interpreter))
    return (intptr_t)handle;
  Java_org_leafbit_Interpreter_destroy(env, type, (intptr_t)handle);
  return 0;
}

// Returns nullptr if the pixels do not fit the model or the model fails.
METHOD(jfloatArray, invoke, jlong address, jbyteArray pixels) {
  void *interpreter = ((Handle *)(intptr_t)address)->interpreter;
  void *input = TfLiteInterpreterGetInputTensor(interpreter, 0);
  jsize bytes = (*env)->GetArrayLength(env, pixels);
  if (TfLiteTensorByteSize(input) != (size_t)bytes) return nullptr;
  (*env)->GetByteArrayRegion(env, pixels, 0, bytes, TfLiteTensorData(input));
  if (TfLiteInterpreterInvoke(interpreter)) return nullptr;
  void *output = TfLiteInterpreterGetOutputTensor(interpreter, 0);
  jsize count = TfLiteTensorByteSize(output) / sizeof(jfloat);
  jfloatArray result = (*env)->NewFloatArray(env, count);
  if (result) (*env)->SetFloatArrayRegion(env, result, 0, count, TfLiteTensorData(output));
  return result;
}

METHOD(jstring, version) { return (*env)->NewStringUTF(env, TfLiteVersion()); }

METHOD(jstring, kernel) { return (*env)->NewStringUTF(env, leafbit_kernel(0)); }
