// What the Android runtime's x86-64 library needs of Android's libc that glibc lacks or numbers
// differently. With this it runs in a desktop JVM.
#include <errno.h>
#include <malloc.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

char __sF[3 * 152];
int *__errno(void) { return &errno; }
size_t __strlen_chk(const char *text, size_t limit) { return strnlen(text, limit); }
int __system_property_get(const char *name, char *value) { return *value = 0; }
void android_set_abort_message(const char *message) { dprintf(2, "%s\n", message); }

int __android_log_vprint(int priority, const char *tag, const char *format, va_list arguments) {
  return vdprintf(2, format, arguments) + dprintf(2, "\n");
}

// The test renames the library's uses of these.
long Sysconf(int name) {
  return sysconf(name == 39 || name == 40 ? _SC_PAGESIZE : _SC_NPROCESSORS_ONLN);
}
void *Memalign(size_t alignment, size_t size) {
  return memalign(alignment < 64 ? 64 : alignment, size);
}
int Fprintf(void *stream, const char *format, ...) { return 0; }
int Fputc(int character, void *stream) { return character; }
int Vfprintf(void *stream, const char *format, va_list arguments) { return 0; }
