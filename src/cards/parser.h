/* parser.h - reading the operands of one statement.
 *
 * There are no tokens, since what a character means depends on where it stands: a comma in an edit pattern is
 * text.  Errors are sticky.  The first one fills in the diag and moves the parser to the end of the text,
 * where nothing is accepted and every loop ends, so a rule of the grammar needs no error path of its own. */
#ifndef SORTSTEP_CARDS_PARSER_H
#define SORTSTEP_CARDS_PARSER_H

#include "base/narrow.h"
#include "base/text.h"
#include "base/typo.h"
#include "cards/statement.h"
#include "cards/symbols.h"

#define MAX_NESTING 30 /* of parentheses */
#define PARSED_FIELDS 1000

/* What every statement of a step is read with. */
struct reading {
    struct arena *arena;
    const struct charset *charset;
    const struct moment *now;
    const struct symbols *symbols; /* NULL if there are none */
    bool strict;
    bool lines; /* the inputs are text, as far as their DDs tell */
    enum hex_constants hex_constants;
    const struct alphabet *narrows; /* so that a character of a UTF-8 constant takes one byte; or NULL */
};

/* A constant that the data may give cause to doubt: characters outside ASCII, or hex that is EBCDIC text. */
struct doubtful_constant {
    struct constant constant;
    struct place statement;
};

struct doubtful_constants {
    struct doubtful_constant *items;
    size_t count;
};

/* A %n that items may use. */
struct parsed_field {
    size_t number, offset, length;
};

struct parser {
    const struct reading *reading;
    struct arena *arena;
    const struct statement *statement;
    const char *at;
    struct diag *diag;
    enum message complaint; /* for a value that is out of place or range in this statement */
    enum message syntax;    /* for text that fits no rule */
    enum message conflict;  /* for a faulty IFTHEN clause, and reformatting operands that clash */
    unsigned depth;
    size_t reach;                /* no field ends past this position */
    enum message overreach;      /* for one that does, in place of COMPLAINT; or NO_MESSAGE */
    struct place no_break_space; /* the last constant that holds one */
    struct typo typo;            /* of the word that was last looked at */

    const struct format *format; /* the statement's FORMAT= */
    bool format_used;
    LIST(struct parsed_field) parsed;
    size_t parsed_size;
    bool *numbers_defined;               /* of the %n of the whole step */
    struct doubtful_constants *doubtful; /* where they are noted, or NULL */
};

struct parser parser_make(const struct reading *reading, const struct statement *statement,
                          struct diag *diag);

static inline bool parser_failed(const struct parser *p)
{
    return diag_failed(p->diag);
}

/* The text from START to where the parser is, or the word at START if it has not moved. */
struct place parser_place(const struct parser *p, const char *start);
/* These do nothing after the first error.  ADVICE may be NULL. */
PRINTF_LIKE(5)
void parser_fail(struct parser *p, struct place place, enum message message, const char *advice,
                 const char *format, ...);
void parser_expected(struct parser *p, const char *what);
/* The same where a symbol could stand, so that a name is reported as an undefined one. */
void parser_missing(struct parser *p, const char *what);
/* Fails unless the statement HAS_IT, saying that it needs WHAT. */
void parser_need(struct parser *p, bool has_it, enum message message, const char *what);
/* WHAT, which stands from START on, is not supported. */
void parser_refuse(struct parser *p, const char *start, const char *what);
/* Refuses under --strict what only Syncsort takes. */
void parser_extension(struct parser *p, struct place place, enum message message, const char *what);
/* The same for what DFSORT forbids though its meaning is plain. */
void parser_liberty(struct parser *p, struct place place, enum message message, const char *what);

/* A comma also matches a semicolon. */
bool parser_accept(struct parser *p, char c);
void parser_expect(struct parser *p, char c);
/* Parentheses that may be left out: close what was opened. */
bool parser_open(struct parser *p);
void parser_close(struct parser *p, bool opened);
/* Parentheses that may not. */
void parser_enter(struct parser *p);
void parser_leave(struct parser *p);

/* Letters and digits, in upper case unless the reading is strict. */
struct word {
    char text[24];
};
struct word parser_peek_word(const struct parser *p);
/* Notes that CANDIDATE could have stood at AT, so that an error there can suggest it. */
void parser_offer(struct parser *p, const char *at, const char *candidate);
bool parser_accept_word(struct parser *p, const char *word);
/* WORD= or WORD( and not a symbol of that name.  The parser stops after the equals sign. */
bool parser_accept_keyword(struct parser *p, const char *word);
/* The word after the next comma, unless that is a symbol; parser_take_suffix moves past both. */
struct word parser_peek_suffix(const struct parser *p);
void parser_take_suffix(struct parser *p);
bool parser_accept_suffix(struct parser *p, const char *word);
/* The index of the next word among WORDS, which end with NULL. */
size_t parser_choice(struct parser *p, const char *const *words);

/* The symbol that stands next, or NULL.  Taking it gives its place, with that of its definition. */
const struct symbol *parser_peek_symbol(const struct parser *p);
struct place parser_take_symbol(struct parser *p);

/* Digits, or a symbol for a number without a sign. */
bool parser_at_number(const struct parser *p);
uint64_t parser_number(struct parser *p, uint64_t least, uint64_t most);
/* A ddname or part of one, in upper case. */
const char *parser_name(struct parser *p, size_t least, size_t most);

/* A word, a choice and a number, each in parentheses or not. */
bool parser_accept_alone(struct parser *p, const char *word);
size_t parser_enclosed_choice(struct parser *p, const char *const *words);
uint64_t parser_enclosed_number(struct parser *p, uint64_t least, uint64_t most);

#endif
