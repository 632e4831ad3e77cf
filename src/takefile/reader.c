/* reader.c - finds where statements start, takes the files out of them, and spells what is left as cards.
 *
 * A statement ends where the name of another stands outside parentheses.  Within it a gap between two words
 * stands for a comma, or for the equals sign of an operand that needs one.  In GCSORT, an INCLUDE, OMIT or
 * OUTREC that follows an OUTFIL is always a part of it. */
#include "config.h"

#include "takefile/takefile.h"

#include <ctype.h>
#include <fnmatch.h>
#include <strings.h>

#include "base/text.h"
#include "takefile/clauses.h"

#define STATEMENTS                                                                                           \
    WORDS("SORT", "MERGE", "INCLUDE", "OMIT", "INREC", "OUTREC", "SUM", "DUPKEYS", "OUTFIL", "OUTFILE",      \
          "JOINKEYS", "JOIN", "REFORMAT", "OPTION", "RECORD", "ALTSEQ", "MODS", "DEBUG")
#define OUTFIL_STATEMENTS WORDS("INCLUDE", "OMIT", "OUTREC") /* which are operands of OUTFIL too */
#define OTHER_INSTRUCTIONS WORDS("USE", "GIVE", "END", "CHAR-EBCDIC", "SIGN-EBCDIC")

struct take_reader {
    struct scanner scanner;
    struct takefile *takefile;
    struct texts options; /* of every OPTION, since only the first card of a kind counts */
    size_t outfil_files;
    bool orders, copies, has_outfil;

    /* The statement in hand. */
    const char *operation;
    struct texts pieces;
    size_t depth;
    size_t pattern_depth; /* that of the edit pattern which is open, or 0 */
    bool has_file;
};

static bool is_in(const struct take_reader *reader, const char *const *operations)
{
    return text_choice(reader->operation, operations) >= 0;
}

static bool in_outfil(const struct take_reader *reader)
{
    return is_in(reader, WORDS("OUTFIL", "OUTFILE"));
}

static bool is_gcsort(const struct take_reader *reader)
{
    return reader->takefile->product == PRODUCT_GCSORT;
}

static struct lexeme last_piece(const struct take_reader *reader)
{
    return (struct lexeme){ reader->pieces.count ? reader->pieces.items[reader->pieces.count - 1] : "" };
}

static void add_piece(struct take_reader *reader, const char *text)
{
    *LIST_ADD(reader->scanner.arena, reader->pieces) = text;
}

static void drop_comma(struct take_reader *reader)
{
    reader->pieces.count -= lexeme_is(last_piece(reader), WORDS(","));
}

/* Files. */

static struct take_file *add_file(struct take_reader *reader, enum file_role role, struct lexeme name)
{
    struct take_file *file = NEW(reader->scanner.arena, struct take_file);
    *file = (struct take_file){ role, name.text, name.place };
    if (name.text && !*name.text)
        complain(reader->scanner.diag, name.place, ICE007A, NULL, "expected the name of a file");
    if (reader->takefile->files.count == MAX_STEP_DDS)
        complain(reader->scanner.diag, name.place, SST013A, NULL, "a step has at most %d files",
                 MAX_STEP_DDS);
    return *LIST_ADD(reader->scanner.arena, reader->takefile->files) = file;
}

static struct take_file *read_file(struct take_reader *reader, enum file_role role)
{
    struct take_file *file = add_file(reader, role, scanner_name(&reader->scanner, ""));
    clauses_read(&reader->scanner, file);
    return file;
}

static void name_in_outfil(struct take_reader *reader, struct take_file *file, bool is_first)
{
    file->ddname = arena_format(reader->scanner.arena, "OUT%zu", ++reader->outfil_files);
    if (is_first) {
        drop_comma(reader);
        add_piece(reader, reader->pieces.count ? ",FNAMES=(" : "FNAMES=(");
    }
    add_piece(reader, arena_format(reader->scanner.arena, is_first ? "%s" : ",%s", file->ddname));
    reader->has_file = true;
}

/* GIVE file clauses [GIVE file clauses]..., as the operand of mfsort's OUTFIL. */
static void read_outfil_gives(struct take_reader *reader)
{
    if (reader->has_file)
        complain(
            reader->scanner.diag, scanner_peek(&reader->scanner).place, ICE007A, NULL,
            "this OUTFIL has its files already, so move this GIVE beside them, or before the first OUTFIL");
    for (bool is_first = true; scanner_accept(&reader->scanner, WORDS("GIVE")); is_first = false)
        name_in_outfil(reader, read_file(reader, ROLE_OUTFIL_GIVE), is_first);
    add_piece(reader, ")");
}

/* GCSORT needs no parentheses round a list of files.  Their names hold something that no operand's does. */
static bool at_further_name(const struct take_reader *reader, bool enclosed)
{
    struct scanner ahead = reader->scanner;
    if (!scanner_accept(&ahead, WORDS(",")))
        return false;
    const char *word = scanner_name(&ahead, ",()=").text;
    const bool is_odd =
        strpbrk(word, "_./") || (strpbrk(word, "0123456789") && strncasecmp(word, "BLKCC", 5) != 0);
    return enclosed || (is_odd && !scanner_accept(&ahead, WORDS("=", "(")));
}

/* name | (name,...), after FNAMES or FILES.  In mfsort, as in DFSORT, the second gives the ends of ddnames.
 */
static void read_outfil_names(struct take_reader *reader, bool are_suffixes)
{
    struct scanner *scanner = &reader->scanner;
    scanner_accept(scanner, WORDS("="));
    const bool enclosed = scanner_accept(scanner, WORDS("("));
    bool is_first = true;
    do {
        struct lexeme name = scanner_name(scanner, ",)");
        if (are_suffixes && *name.text)
            name.text = strcasecmp(name.text, "OUT") == 0
                            ? "SORTOUT"
                            : arena_format(scanner->arena, "SORTOF%s", name.text);
        name_in_outfil(reader, add_file(reader, ROLE_FNAMES, name), is_first);
        is_first = false;
    } while (at_further_name(reader, enclosed) && scanner_accept(scanner, WORDS(",")));
    if (enclosed && !scanner_accept(scanner, WORDS(")")))
        complain(scanner->diag, scanner_peek(scanner).place, ICE007A, NULL, "expected a comma or )");
    add_piece(reader, ")");
}

/* [,FNAMES=name], after XSUM. */
static void read_xsum_name(struct take_reader *reader, struct place place)
{
    struct scanner ahead = reader->scanner;
    struct lexeme name = { NULL, place };
    scanner_accept(&ahead, WORDS(","));
    if (scanner_accept(&ahead, WORDS("FNAMES"))) {
        scanner_accept(&ahead, WORDS("="));
        name = scanner_name(&ahead, ",");
        reader->scanner = ahead;
    }
    add_file(reader, ROLE_XSUM, name)->ddname = "SORTXSUM";
}

/* Operands. */

/* FL is IEEE on Linux, and binary fields of any length are summed there. */
static const char *plain_word(const struct take_reader *reader, struct lexeme word)
{
    if (lexeme_is(word, WORDS("FL")))
        return "IEEE";
    if (is_in(reader, WORDS("SUM")) && lexeme_is(word, WORDS("BI", "FI")))
        return toupper((unsigned char)*word.text) == 'B' ? "CX" : "SB";
    return word.text;
}

/* GCSORT writes the test p,m,SS,EQ as p,m,CH,SS. */
static bool respell_substring(struct take_reader *reader, struct lexeme word)
{
    struct texts *pieces = &reader->pieces;
    if (!lexeme_is(word, WORDS("SS")) || pieces->count < 2 ||
        strcasecmp(pieces->items[pieces->count - 2], "CH") != 0)
        return false;
    pieces->items[pieces->count - 2] = "SS";
    add_piece(reader, "EQ");
    return true;
}

static void bridge_gap(struct take_reader *reader, struct lexeme next)
{
    const struct lexeme last = last_piece(reader);
    const bool after_word = *last.text && !strchr(",=(:", last.text[strlen(last.text) - 1]);
    if (!next.after_gap || !after_word || lexeme_is_mark(next) || *next.text == ':')
        return;
    if (reader->pattern_depth > 0)
        complain(reader->scanner.diag, next.place, ICE007A, NULL,
                 "a pattern that holds a blank needs apostrophes");
    const bool is_value =
        reader->depth == 0 && isalpha((unsigned char)*last.text) &&
        (isdigit((unsigned char)*next.text) || lexeme_is(last, WORDS("FIELDS", "FORMAT", "COND")));
    add_piece(reader, is_value ? "=" : ",");
}

/* Whether the parenthesis that was just added follows EDIT or EDxy, with or without an equals sign. */
static bool opens_pattern(const struct take_reader *reader)
{
    size_t count = reader->pieces.count - 1;
    count -= count > 0 && *reader->pieces.items[count - 1] == '=';
    return count > 0 && fnmatch("ED??", reader->pieces.items[count - 1], FNM_CASEFOLD) == 0;
}

static void note_operand(struct take_reader *reader, struct lexeme word)
{
    reader->copies |= is_in(reader, WORDS("SORT", "MERGE", "OPTION")) && lexeme_is(word, WORDS("COPY"));
    if (reader->depth > 0)
        return;
    reader->takefile->saves |= in_outfil(reader) && lexeme_is(word, WORDS("SAVE"));
    if (is_in(reader, WORDS("SUM")) && lexeme_is(word, WORDS("XSUM")))
        read_xsum_name(reader, word.place);
    if (!in_outfil(reader) || !lexeme_is(word, OUTFIL_STATEMENTS))
        return;
    /* GCSORT lets these keep the keyword that they have as statements. */
    scanner_accept(&reader->scanner, WORDS("COND", "FIELDS", "BUILD"));
    if (lexeme_is(word, WORDS("OUTREC")) &&
        lexeme_is(scanner_peek(&reader->scanner), WORDS("OVERLAY", "FINDREP")))
        reader->pieces.count--;
}

static void read_operand(struct take_reader *reader)
{
    const struct lexeme next = scanner_next(&reader->scanner);
    if (reader->depth == 0 && in_outfil(reader) && lexeme_is(next, WORDS("FNAMES", "FILES", "FILE"))) {
        read_outfil_names(reader, !is_gcsort(reader) && !lexeme_is(next, WORDS("FNAMES")));
        return;
    }
    if (lexeme_is(next, WORDS(",")) && reader->pieces.count == 0)
        return;
    bridge_gap(reader, next);
    if (!respell_substring(reader, next))
        add_piece(reader, plain_word(reader, next));
    reader->depth += *next.text == '(';
    reader->depth -= *next.text == ')' && reader->depth > 0;
    if (reader->depth < reader->pattern_depth)
        reader->pattern_depth = 0;
    else if (*next.text == '(' && opens_pattern(reader))
        reader->pattern_depth = reader->depth;
    note_operand(reader, next);
}

/* Statements. */

static bool at_instruction(const struct take_reader *reader)
{
    struct scanner ahead = reader->scanner;
    const struct lexeme next = scanner_next(&ahead);
    if (!*next.text)
        return true;
    if (reader->depth > 0 || lexeme_is(last_piece(reader), WORDS("=")))
        return false;
    const bool has_value = scanner_accept(&ahead, WORDS("=", "("));
    if (in_outfil(reader) && lexeme_is(next, OUTFIL_STATEMENTS))
        return !is_gcsort(reader) && !lexeme_is(last_piece(reader), WORDS("", ",")) && !has_value;
    if (is_in(reader, WORDS("JOINKEYS")) && lexeme_is(next, WORDS("INCLUDE", "OMIT")))
        return !has_value;
    if (is_in(reader, WORDS("DUPKEYS")) && lexeme_is(next, WORDS("SUM")))
        return false;
    return lexeme_is(next, STATEMENTS) || lexeme_is(next, OTHER_INSTRUCTIONS);
}

static void read_operands(struct take_reader *reader)
{
    const bool takes_gives = in_outfil(reader) && !is_gcsort(reader);
    for (;;) {
        if (!at_instruction(reader))
            read_operand(reader);
        else if (takes_gives && lexeme_is(scanner_peek(&reader->scanner), WORDS("GIVE")))
            read_outfil_gives(reader);
        else
            break;
    }
    drop_comma(reader);
}

static void read_statement(struct take_reader *reader, struct lexeme name)
{
    struct arena *arena = reader->scanner.arena;
    struct takefile *takefile = reader->takefile;
    reader->operation = text_upper(arena, name.text, strlen(name.text));
    reader->pieces = (struct texts){ NULL };
    reader->depth = 0;
    reader->has_file = false;
    if (is_in(reader, WORDS("MODS")) && is_gcsort(reader))
        complain(reader->scanner.diag, name.place, SST002A, NULL, "the exits of GCSORT are not supported");
    if (is_in(reader, OUTFIL_STATEMENTS) && is_gcsort(reader) && reader->has_outfil)
        complain(
            reader->scanner.diag, name.place, ICE007A, NULL,
            "GCSORT gives this statement to the last OUTFIL, so move it there, or before the first OUTFIL");
    reader->has_outfil |= in_outfil(reader);
    read_operands(reader);
    if (reader->depth > 0)
        complain(reader->scanner.diag, name.place, ICE007A, NULL,
                 "a parenthesis of this statement is never closed");
    const char *operands = text_join(arena, reader->pieces, "");
    reader->orders |= is_in(reader, WORDS("SORT", "MERGE"));
    takefile->merges |= is_in(reader, WORDS("MERGE"));
    takefile->joins |= is_in(reader, WORDS("JOINKEYS"));
    takefile->has_record_card |= is_in(reader, WORDS("RECORD"));
    if (!is_in(reader, WORDS("OPTION")))
        *LIST_ADD(arena, takefile->cards) = arena_format(arena, "%s %s", reader->operation, operands);
    else if (*operands)
        *LIST_ADD(arena, reader->options) = operands;
}

static void read_instruction(struct take_reader *reader)
{
    struct scanner *scanner = &reader->scanner;
    struct takefile *takefile = reader->takefile;
    if (clauses_at_record(scanner)) {
        takefile->work = clauses_read_record(scanner);
        return;
    }
    const struct lexeme name = scanner_next(scanner);
    if (lexeme_is(name, STATEMENTS))
        read_statement(reader, name);
    else if (lexeme_is(name, WORDS("USE", "GIVE")))
        read_file(reader, lexeme_is(name, WORDS("USE")) ? ROLE_USE : ROLE_GIVE);
    else if (!lexeme_is(name, OTHER_INSTRUCTIONS))
        complain(scanner->diag, name.place, ICE005A, NULL,
                 "%.40s is not a statement, or a clause that can stand here", name.text);
    takefile->ebcdic_data |= lexeme_is(name, WORDS("CHAR-EBCDIC"));
    takefile->ebcdic_signs |= lexeme_is(name, WORDS("SIGN-EBCDIC"));
}

bool takefile_read(struct takefile *takefile, struct arena *arena, const struct source *source,
                   struct diag *diag)
{
    struct take_reader reader = { { arena, source, diag }, takefile };
    while (*scanner_peek(&reader.scanner).text)
        read_instruction(&reader);
    if ((takefile->joins || is_gcsort(&reader)) && !reader.orders && !reader.copies)
        *LIST_ADD(arena, reader.options) = "COPY";
    takefile->merges &= !reader.copies;
    if (reader.options.count > 0) {
        const char *options = text_join(arena, reader.options, ",");
        *LIST_ADD(arena, takefile->cards) =
            arena_format(arena, "OPTION %.*s", (int)strlen(options) - 1, options);
    }
    return !diag_failed(diag);
}
