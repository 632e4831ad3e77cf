/* grammar.h - the rules that one parser file offers to another. */
#ifndef SORTSTEP_CARDS_GRAMMAR_H
#define SORTSTEP_CARDS_GRAMMAR_H

#include "cards/deck.h"
#include "cards/values.h"
#include "field/edit.h"

/* A source as it is being read.  Its options come in layers, the one that takes precedence first. */
enum option_layer { LAYER_PARM, LAYER_OPTION, LAYER_SORT, OPTION_LAYERS };

struct draft {
    struct deck *deck;
    struct log *log;
    enum source_role role;
    struct setting options[OPTION_LAYERS][OPTION_SLOTS];
};

typedef void statement_rule(struct parser *p, struct draft *draft);

/* sort.c */
statement_rule parse_order, parse_sum, parse_dupkeys;
/* (key, ...), where RULE reads each key.  Keys of more than MOST_BYTES together give MESSAGE. */
const struct key_fields *parse_keys(struct parser *p, struct key_field (*rule)(struct parser *p),
                                    size_t most_bytes, enum message message);
/* option.c */
statement_rule parse_option, parse_parm, parse_debug, parse_record, parse_altseq;
/* The operands that OPTION shares with SORT and MERGE. */
extern const struct operand_table sort_options;
/* cond.c */
statement_rule parse_inclusion;
/* A struct cond: (expression), ALL or NONE. */
void take_condition(struct parser *p, struct setting *setting);
struct inclusion inclusion_of(const struct setting *include_or_omit);
/* outfil.c */
statement_rule parse_outfil;
/* mods.c */
statement_rule parse_mods;
/* join.c */
statement_rule parse_joinkeys, parse_join, parse_reformat;

/* reformat.c */
statement_rule parse_inrec, parse_outrec;
/* The operands of INREC and OUTREC, which come first in OUTFIL's slots too. */
extern const struct operand_table reformat_operands;
/* Checks those operands together.  NULL if none of them was given. */
const struct reformat *reformat_of(struct parser *p, const struct setting *settings, bool is_outfil);
/* A struct items, for the enum action that is the row's LEAST. */
void take_items(struct parser *p, struct setting *setting);
/* findrep.c: a struct findrep.  extraction.c: a struct parse. */
void take_findrep(struct parser *p, struct setting *setting);
void take_parse(struct parser *p, struct setting *setting);
/* APOST or QUOTE, as the byte of that mark. */
void take_pair(struct parser *p, struct setting *setting);

/* items.c */
#define MAX_REPEAT 4095
typedef void item_rule(struct parser *p, struct item *item, void *context);
/* ([c:] item, ...), where RULE reads each item that is not a slash. */
struct items parse_items(struct parser *p, item_rule *rule, void *context);
item_rule parse_record_item;
/* Blanks, zeros, a string or a date of the run.  False if none of those stands next. */
bool parse_constant_item(struct parser *p, struct item *item);

/* text.c: JFY, SQZ or CHANGE after FIELD, or NULL. */
const struct function *parse_text_function(struct parser *p, const struct field *field);
/* date.c: what may follow a Y2x or Y4x FIELD.  NULL if that is an edit or a conversion. */
const struct function *parse_date_function(struct parser *p, const struct field *field);

/* number.c */
/* An expression and how it is written.  FIRST is its first field if that has been read, or NULL. */
const struct function *parse_numeric(struct parser *p, const struct field *first);
/* Whether an operator, an edit or a conversion follows. */
bool parser_at_numeric_suffix(const struct parser *p);
/* p,m,f for a number. */
struct field parse_numeric_field(struct parser *p);
/* [,edit | ,to] for a number of so many DIGITS, by default with MASK. */
struct rendering parse_rendering(struct parser *p, size_t digits, size_t mask);
/* The same in parentheses of its own, as in COUNT=(M10). */
struct rendering parse_enclosed_rendering(struct parser *p, size_t digits);

/* report.c: a struct banner, of a header, a trailer or TRLUPD as LEAST says; and a struct sections. */
enum banner_kind { BANNER_HEADER, BANNER_TRAILER, BANNER_UPDATE };
void take_banner(struct parser *p, struct setting *setting);
void take_sections(struct parser *p, struct setting *setting);

#endif
