/* clauses.c - their equals signs, parentheses and commas may all be left out. */
#include "config.h"

#include "takefile/clauses.h"

#include <stdlib.h>

#include "base/text.h"

/* Gives whether a parenthesis was opened. */
static bool open_value(struct scanner *scanner)
{
    scanner_accept(scanner, WORDS("="));
    return scanner_accept(scanner, WORDS("("));
}

static void expected(struct scanner *scanner, const char *what)
{
    complain(scanner->diag, scanner_peek(scanner).place, ICE007A, NULL, "expected %s", what);
}

static void close_value(struct scanner *scanner, bool opened)
{
    if (opened && !scanner_accept(scanner, WORDS(")")))
        expected(scanner, ")");
}

/* Past a comma, if there is one. */
static struct scanner at_item(const struct scanner *scanner)
{
    struct scanner ahead = *scanner;
    scanner_accept(&ahead, WORDS(","));
    return ahead;
}

static bool at_number(const struct scanner *scanner)
{
    const struct scanner ahead = at_item(scanner);
    const char *text = scanner_peek(&ahead).text;
    return *text && !text[strspn(text, "0123456789")];
}

static size_t read_number(struct scanner *scanner, size_t least, size_t most)
{
    const bool is_number = at_number(scanner);
    *scanner = at_item(scanner);
    const struct lexeme digits = scanner_next(scanner);
    const size_t number = strtoul(digits.text, NULL, 10);
    if (is_number && number >= least && number <= most)
        return number;
    complain(scanner->diag, digits.place, ICE007A, NULL, "expected a number from %zu to %zu", least, most);
    return least;
}

static unsigned read_choice(struct scanner *scanner, const char *const *words, const char *what)
{
    *scanner = at_item(scanner);
    const unsigned choice = scanner_accept(scanner, words);
    if (!choice)
        expected(scanner, what);
    return choice;
}

bool clauses_at_record(const struct scanner *scanner)
{
    struct scanner ahead = *scanner;
    return scanner_accept(&ahead, WORDS("RECORD")) && !scanner_accept(&ahead, WORDS("TYPE", "LENGTH"));
}

/* RECORD F,n | RECORD V,least,most.  The least length changes nothing. */
struct record_clause clauses_read_record(struct scanner *scanner)
{
    scanner_next(scanner);
    const bool opened = open_value(scanner), variable = read_choice(scanner, WORDS("F", "V"), "F or V") == 2;
    const size_t most = variable ? MAX_VARIABLE_LRECL - RDW_LENGTH : MAX_FIXED_LRECL;
    size_t length = read_number(scanner, !variable, most);
    if (variable || at_number(scanner))
        length = read_number(scanner, size_max(length, 1), most);
    close_value(scanner, opened);
    return (struct record_clause){ variable ? 'V' : 'F', length };
}

/* GCSORT lets a key name its collating sequence. */
static void read_key_order(struct scanner *scanner)
{
    struct scanner ahead = at_item(scanner);
    const struct lexeme order = scanner_next(&ahead);
    if (lexeme_is(order, WORDS("EBCDIC")))
        complain(scanner->diag, order.place, SST002A, NULL,
                 "an indexed file in the order of EBCDIC is not supported");
    else if (lexeme_is(order, WORDS("ASCII")))
        *scanner = ahead;
}

/* KEY(p,m,P|A|AD|C,...), where C is a further part of the key before it. */
static void read_keys(struct scanner *scanner, struct take_file *file)
{
    enum { PRIMARY = 1, ALTERNATE, DUPLICATES, COMPONENT };
    const bool opened = open_value(scanner);
    struct record_key *key = NULL;
    do {
        const struct scanner start = at_item(scanner);
        const struct place place = scanner_peek(&start).place;
        const size_t offset = read_number(scanner, 1, MAX_POSITION) - 1;
        const size_t length = read_number(scanner, 1, MAX_KSDS_KEY);
        const unsigned kind = read_choice(scanner, WORDS("P", "A", "AD", "C"), "P, A, AD or C");
        read_key_order(scanner);
        if (kind == COMPONENT && key && offset == key->offset + key->length) {
            key->length += length;
        } else if (kind == COMPONENT) {
            file->has_split_key = true;
        } else if (kind == PRIMARY && file->key.length > 0) {
            complain(scanner->diag, place, ICE007A, NULL, "a file has only one primary key");
        } else {
            key = kind == PRIMARY ? &file->key : LIST_ADD(scanner->arena, file->alternates);
            *key = (struct record_key){ length, offset, kind == DUPLICATES };
        }
    } while (at_number(scanner));
    close_value(scanner, opened);
}

void clauses_read(struct scanner *scanner, struct take_file *file)
{
    for (;;) {
        if (clauses_at_record(scanner)) {
            file->record = clauses_read_record(scanner);
        } else if (scanner_accept(scanner, WORDS("KEY"))) {
            read_keys(scanner, file);
        } else if (scanner_accept(scanner, WORDS("ORG"))) {
            const bool opened = open_value(scanner);
            file->organization =
                read_choice(scanner, WORDS("SQ", "LS", "LSF", "RL", "IX"), "SQ, LS, LSF, RL or IX");
            close_value(scanner, opened);
        } else {
            return;
        }
    }
}
