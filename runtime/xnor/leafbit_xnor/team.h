// Threads that share a layer's work. TFLite lends a delegate none of its own.
#pragma once

#include <stdint.h>

typedef struct Team Team;
typedef void Task(void *argument, int part, int parts);

// `size` counts the caller, and may be anything. nullptr stands for the caller alone.
Team *team_create(int size);
// Does `task` in at most `most` parts, and returns when all are done.
void team_run(Team *, Task *task, void *argument, int64_t most);
void team_destroy(Team *);
