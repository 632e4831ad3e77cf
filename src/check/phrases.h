/* phrases.h - fields, constants, tests and items in plain words.  The texts are in the arena. */
#ifndef SORTSTEP_CHECK_PHRASES_H
#define SORTSTEP_CHECK_PHRASES_H

#include "base/arena.h"
#include "record/cond.h"
#include "record/item.h"

/* 5 or 5-12, or 5-end if LENGTH is 0. */
const char *phrase_columns(struct arena *arena, size_t offset, size_t length);
/* The same after "byte" or "bytes". */
const char *phrase_bytes(struct arena *arena, size_t offset, size_t length);
/* AMOUNT (bytes 5-12), if a symbol named it. */
const char *phrase_field(struct arena *arena, const struct field *field);
/* The same with its format: bytes 5-12 as packed decimal. */
const char *phrase_typed_field(struct arena *arena, const struct field *field);
/* C'text', or X'hex' if it has characters that cannot be shown. */
const char *phrase_string(struct arena *arena, const struct charset *charset, struct span bytes);
/* A condition that is neither AND nor OR. */
const char *phrase_test(struct arena *arena, const struct charset *charset, const struct cond *cond);
const char *phrase_item(struct arena *arena, const struct charset *charset, const struct item *item);

#endif
