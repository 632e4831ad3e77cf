/* symbols.h - SYMNAMES: names for fields and constants. */
#ifndef SORTSTEP_CARDS_SYMBOLS_H
#define SORTSTEP_CARDS_SYMBOLS_H

#include "cards/source.h"
#include "record/constant.h"

#define SYMBOL_BUCKETS 16384
#define MAX_SYMBOL_NAME 50
#define MAX_SYMBOL_CONSTANT 64

enum symbol_kind { SYMBOL_CONSTANT, SYMBOL_FIELD, SYMBOL_PARSED };

struct symbol {
    const char *name;
    enum symbol_kind kind;
    struct constant constant; /* a number without a sign also serves as a position */
    const char *text;         /* of a C or U constant, as it was typed; or NULL */
    struct field field;       /* of a parsed field, the offset is its number */
    struct place place;
    struct symbol *next; /* in its bucket */
};

struct symbols {
    struct symbol *buckets[SYMBOL_BUCKETS];
    struct source source;
    LIST(const char *) table; /* each symbol as SYMNOUT shows it, in order */
    size_t next_pos;          /* what * stands for; 0 until a field is defined */
    struct field previous;    /* what = stands for */
    bool has_previous_pos;
};

/* The length of the name at TEXT, or 0 if none can start there. */
size_t symbol_name_length(const char *text);
struct symbol *symbols_find(const struct symbols *symbols, const char *name, size_t length);
bool symbol_is_reserved(const char *name);
/* TEXT between apostrophes. */
const char *symbol_quoted(struct arena *arena, const char *text, size_t length);

struct reading;

/* Adds the statements of SOURCE to SYMBOLS, and logs every one that is wrong.  JOB is what &JOBNAME stands
 * for. */
void symbols_read(struct symbols *symbols, const struct reading *reading, const struct source *source,
                  const char *job, struct log *log);
/* Moves each JPn"text" of PARM to a card JPn,S'text' in JP, and returns the rest of PARM. */
const char *symbols_from_parm(struct arena *arena, const char *parm, struct source *jp);

/* TEXT with its system symbols replaced.  An unknown one stays as it is written, and JOB may be NULL. */
const char *system_symbols_replace(struct arena *arena, const char *text, const struct moment *now,
                                   const char *job);

#endif
