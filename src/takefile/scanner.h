/* scanner.h - instructions as words and marks.  Lines and blanks only part them, and * starts a comment. */
#ifndef SORTSTEP_TAKEFILE_SCANNER_H
#define SORTSTEP_TAKEFILE_SCANNER_H

#include "cards/source.h"

/* A word, with any constant in it; or one of the marks , = ( ) */
struct lexeme {
    const char *text; /* empty past the last */
    struct place place;
    bool after_gap;
};

/* Errors are sticky: after the first, there are no more lexemes. */
struct scanner {
    struct arena *arena;
    const struct source *source;
    struct diag *diag;
    size_t card;
    const char *at; /* in that card; NULL before its start */
};

struct lexeme scanner_next(struct scanner *scanner);
struct lexeme scanner_peek(const struct scanner *scanner);
/* A file's name, which ends at a blank or at one of ENDS, unless it is in quotes. */
struct lexeme scanner_name(struct scanner *scanner, const char *ends);

/* Whether it is one of WORDS, in either case. */
bool lexeme_is(struct lexeme lexeme, const char *const *words);
bool lexeme_is_mark(struct lexeme lexeme);

/* Takes the next lexeme if it is one of WORDS, and gives its place among them, from 1; or 0. */
unsigned scanner_accept(struct scanner *scanner, const char *const *words);

#endif
