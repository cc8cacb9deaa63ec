/* Preloaded into every process of a command. At a fatal signal it has gdb write the backtrace, and then dies as it would have. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { HANDLER_STACK = 1 << 16 };

static const int FATAL[] = {SIGSEGV, SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGTRAP};

static const char BACKTRACE[] =
    "unset LD_PRELOAD; exec >\"$FLEET_RECORDS/backtrace-$0.txt\" 2>&1; echo \"SIG$(kill -l \"$1\")\";"
    "exec gdb -nx -batch -iex 'set auto-load off' -iex 'set debuginfod enabled off' -p \"$0\""
    " -ex 'set filename-display absolute' -ex 'set width 0' -ex 'thread apply all backtrace full 40'";

static void on_fatal(int number) {
  char process[16], name[16];
  snprintf(process, sizeof process, "%d", (int)getpid());
  snprintf(name, sizeof name, "%d", number);
  prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
  /* fork would wait for the allocator's lock, which a corrupt heap may have left taken. */
  pid_t debugger = vfork();
  if (!debugger) {
    execl("/bin/sh", "sh", "-c", BACKTRACE, process, name, (char *)NULL);
    _exit(127);
  }
  waitpid(debugger, NULL, 0);
  raise(number);
}

/* A thread that has overflowed its stack needs another for the handler. */
static void give_handler_a_stack(void) {
  stack_t stack = {.ss_size = HANDLER_STACK};
  stack.ss_sp = mmap(NULL, HANDLER_STACK, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (stack.ss_sp != MAP_FAILED) sigaltstack(&stack, NULL);
}

struct work {
  void *(*run)(void *);
  void *argument;
};

static void *start_thread(void *held) {
  struct work work = *(struct work *)held;
  free(held);
  give_handler_a_stack();
  return work.run(work.argument);
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument) {
  __typeof__(pthread_create) *create = dlsym(RTLD_NEXT, "pthread_create");
  struct work *work = malloc(sizeof *work);
  *work = (struct work){run, argument};
  return create(thread, attributes, start_thread, work);
}

__attribute__((constructor)) static void watch(void) {
  struct sigaction action = {.sa_handler = on_fatal, .sa_flags = SA_ONSTACK | SA_RESETHAND};
  give_handler_a_stack();
  for (size_t at = 0; at < sizeof FATAL / sizeof *FATAL; at++) sigaction(FATAL[at], &action, NULL);
}
