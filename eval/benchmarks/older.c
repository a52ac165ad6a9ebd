// Preloaded, it hides instruction sets from a process: CPUID faults, and the handler answers it.
// older.py defines the bits to clear.
#define _GNU_SOURCE
#include <asm/prctl.h>
#include <cpuid.h>
#include <signal.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

static long allow_cpuid(bool allowed) { return syscall(SYS_arch_prctl, ARCH_SET_CPUID, allowed); }

static void answer(int, siginfo_t *fault, void *context) {
  greg_t *r = ((ucontext_t *)context)->uc_mcontext.gregs;
  const unsigned char *code = (const unsigned char *)r[REG_RIP];
  if (fault->si_code != SI_KERNEL || code[0] != 0x0f || code[1] != 0xa2) {
    signal(SIGSEGV, SIG_DFL);
    return;
  }
  unsigned leaf = r[REG_RAX], subleaf = r[REG_RCX], a, b, c, d;
  allow_cpuid(true);
  __cpuid_count(leaf, subleaf, a, b, c, d);
  allow_cpuid(false);
  if (leaf == 1) c &= ~LEAF_1_C;
  if (leaf == 7 && subleaf == 0) b &= ~LEAF_7_B, c &= ~LEAF_7_C, d = 0;
  if (leaf == 7 && subleaf == 1) a = b = c = d = 0;
  r[REG_RAX] = a, r[REG_RBX] = b, r[REG_RCX] = c, r[REG_RDX] = d, r[REG_RIP] += 2;
}

[[gnu::constructor]] static void start() {
  sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = answer, .sa_flags = SA_SIGINFO}, nullptr);
  if (allow_cpuid(false)) perror("CPUID cannot be made to fault here"), _exit(1);
}
