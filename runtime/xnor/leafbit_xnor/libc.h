// All that the delegate needs of the C library. Android builds are made without its headers.
#pragma once

#include <stddef.h>

void *calloc(size_t count, size_t size);
void *malloc(size_t size);
void free(void *);
void *memcpy(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);
int memcmp(const void *, const void *, size_t size);
int strcmp(const char *, const char *);
