/* operand.h - keyword operands, read by one loop from a table. */
#ifndef SORTSTEP_CARDS_OPERAND_H
#define SORTSTEP_CARDS_OPERAND_H

#include "cards/parser.h"

#define MAX_COUNT UINT64_C(562949953421311) /* of records, in any operand */

/* An operand as it was given. */
struct setting {
    const struct operand *operand; /* NULL if it was not */
    uint64_t number;
    const void *value;
    struct place place;
    struct setting *next; /* the same operand again, if it may repeat */
};

struct operand {
    const char *name;
    /* Reads the value, which comes after any equals sign.  NULL: a flag, whose number is LEAST. */
    void (*take)(struct parser *p, struct setting *setting);
    /* The index of its setting.  Operands that share one exclude each other, and those with 0 are ignored. */
    unsigned slot;
    uint64_t least, most;
    const char *const *choices;
    enum message complaint; /* in place of the statement's */
    bool repeats;
    bool may_stand_alone; /* as a flag, though it takes a value */
};

struct operand_table {
    const char *owner;
    const struct operand *rows;
    size_t count;
    enum message unknown, repeated;
    const struct operand_table *more; /* further rows */
};
#define ROWS(array) array, COUNT_OF(array)

/* The row for NAME, which is in upper case; or NULL. */
const struct operand *operand_find(const struct operand_table *table, const char *name);

/* operand, ...  SETTINGS has room for every slot. */
void parse_operands(struct parser *p, const struct operand_table *table, struct setting *settings);
void parse_enclosed_operands(struct parser *p, const struct operand_table *table, struct setting *settings);
/* Fails if both A and B were given. */
void operands_exclude(struct parser *p, const struct setting *a, const struct setting *b,
                      enum message message);

static inline bool given(const struct setting *setting)
{
    return setting->operand != NULL;
}

/* A number from LEAST to MOST. */
void take_number(struct parser *p, struct setting *setting);
/* The index of one of the CHOICES. */
void take_choice(struct parser *p, struct setting *setting);
/* A name of LEAST to MOST characters. */
void take_name(struct parser *p, struct setting *setting);
/* A struct names, of one name or a list. */
void take_names(struct parser *p, struct setting *setting);
/* A struct span of LEAST to MOST bytes. */
void take_string(struct parser *p, struct setting *setting);
void take_unsupported(struct parser *p, struct setting *setting);
/* Any value or none, which is dropped. */
void take_anything(struct parser *p, struct setting *setting);
/* clang-format off */
#define IGNORED(name) { name, take_anything, .may_stand_alone = true }
/* clang-format on */

struct name {
    const char *text;
    struct place place;
};

struct names {
    struct name *items;
    size_t count;
};

/* The bytes of a setting from take_string, or none. */
static inline struct span setting_string(const struct setting *setting)
{
    return given(setting) ? *(const struct span *)setting->value : (struct span){ (const uint8_t *)"", 0 };
}

#endif
