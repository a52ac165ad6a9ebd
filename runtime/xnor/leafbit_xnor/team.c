#include "team.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

// Waking a thread can take longer than a layer, so an idle one yields this often before it sleeps.
enum { PATIENCE = 500, MAX_SIZE = 64 };

struct Team {
  Task *task;
  void *argument;
  int parts, helpers;
  atomic_int unclaimed, unfinished;
  atomic_bool busy, ending;
  pthread_mutex_t lock;
  pthread_cond_t news;
  pthread_t threads[MAX_SIZE];
};

// The caller claims parts too, so it never waits for a helper that is slow to wake.
static void claim_parts(Team *t) {
  for (int left; (left = t->unclaimed) > 0;)
    if (atomic_compare_exchange_weak(&t->unclaimed, &left, left - 1)) {
      t->task(t->argument, t->parts - left, t->parts);
      t->unfinished--;
    }
}

static void *help(void *team) {
  for (Team *t = team; !t->ending; claim_parts(t)) {
    for (int turn = 0; turn < PATIENCE && !t->unclaimed; turn++) sched_yield();
    if (t->unclaimed) continue;
    pthread_mutex_lock(&t->lock);
    if (!t->unclaimed && !t->ending) pthread_cond_wait(&t->news, &t->lock);
    pthread_mutex_unlock(&t->lock);
  }
  return nullptr;
}

static void announce(Team *t) {
  pthread_mutex_lock(&t->lock);
  pthread_cond_broadcast(&t->news);
  pthread_mutex_unlock(&t->lock);
}

Team *team_create(int size) {
  Team *t = size > 1 ? calloc(1, sizeof *t) : nullptr;
  if (!t) return nullptr;
  pthread_mutex_init(&t->lock, nullptr);
  pthread_cond_init(&t->news, nullptr);
  while (t->helpers + 1 < size && t->helpers < MAX_SIZE &&
         !pthread_create(&t->threads[t->helpers], nullptr, help, t))
    t->helpers++;
  return t;
}

void team_run(Team *t, Task *task, void *argument, int64_t most) {
  // Interpreters may share a delegate, and with it the team.
  if (!t || most < 2 || atomic_exchange(&t->busy, true)) return task(argument, 0, 1);
  t->task = task, t->argument = argument;
  t->parts = most <= t->helpers ? most : t->helpers + 1;
  t->unfinished = t->parts;
  t->unclaimed = t->parts;
  announce(t);
  claim_parts(t);
  while (t->unfinished) sched_yield();
  t->busy = false;
}

void team_destroy(Team *t) {
  if (!t) return;
  t->ending = true;
  announce(t);
  while (t->helpers) pthread_join(t->threads[--t->helpers], nullptr);
  pthread_cond_destroy(&t->news);
  pthread_mutex_destroy(&t->lock);
  free(t);
}
