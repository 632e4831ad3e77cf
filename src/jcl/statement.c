/* statement.c - columns, continuations and in-stream data.
 *
 * A statement ends at column 71, as on z/OS.  A card is read further only where its operands plainly run on
 * past that column, which z/OS would refuse. */
#include "config.h"

#include "jcl/statement.h"

#include <ctype.h>
#include <strings.h>

#include "base/text.h"
#include "base/utf8.h"

#define LAST_COLUMN 71
#define RESUME_COLUMN 16 /* of a quoted value that is continued */
#define MAX_NAME 44

struct jcl_scanner {
    struct arena *arena;
    struct source source;
    size_t next;
    struct diag *diag;
};

bool jcl_among(const char *word, const char *words)
{
    const size_t length = strlen(word);
    while (*words) {
        const size_t other = strcspn(words, " ");
        if (other == length && strncasecmp(word, words, length) == 0)
            return true;
        words += other + (words[other] == ' ');
    }
    return false;
}

size_t jcl_find_row(const char *word, const char *const *table, size_t rows)
{
    size_t row = 0;
    while (row < rows && !(table[row] && jcl_among(word, table[row])))
        row++;
    return row;
}

bool jcl_is_name(const char *text)
{
    const size_t length = strspn(text, JCL_NAME_CHARACTERS);
    return length > 0 && length <= MAX_NAME && !text[length];
}

static const char *margin(const struct card *card)
{
    return utf8_skip(card->text, LAST_COLUMN);
}

static const char *skip_blanks(const char *at, const char *end)
{
    return at + size_min(strspn(at, JCL_BLANKS), (size_t)(end - at));
}

static const char *skip_word(const char *at, const char *end)
{
    return at + size_min(strcspn(at, JCL_BLANKS), (size_t)(end - at));
}

/* The next card that is neither blank nor a comment, which stays unread. */
static const struct card *peek(struct jcl_scanner *s)
{
    for (; s->next < s->source.cards.count; s->next++) {
        const struct card *card = s->source.cards.items[s->next];
        if (!text_starts(card->text, "//*") && skip_blanks(card->text, margin(card)) < margin(card))
            return card;
    }
    return NULL;
}

static enum jcl_operation operation_at(struct arena *arena, const char *word, const char *end)
{
    static const char *const names[JCL_UNKNOWN] = {
        [JCL_JOB] = "JOB",
        [JCL_EXEC] = "EXEC",
        [JCL_DD] = "DD",
        [JCL_PROC] = "PROC",
        [JCL_PEND] = "PEND",
        [JCL_SET] = "SET",
        [JCL_JCLLIB] = "JCLLIB",
        [JCL_INCLUDE] = "INCLUDE",
        [JCL_IF] = "IF",
        [JCL_ELSE] = "ELSE",
        [JCL_ENDIF] = "ENDIF",
        [JCL_EXPORT] = "EXPORT",
        [JCL_IGNORED] = "OUTPUT SCHEDULE NOTIFY",
        [JCL_UNSUPPORTED] = "COMMAND CNTL XMIT JOBGROUP",
    };
    return word == end ? JCL_NULL
                       : (enum jcl_operation)JCL_ROW(arena_text(arena, word, (size_t)(end - word)), names);
}

/* Where the text of the next card starts, if that card can continue a statement. */
static const char *continuation(struct jcl_scanner *s)
{
    const struct card *card = peek(s);
    if (!card || !text_starts(card->text, "//") || !isblank((unsigned char)card->text[2]))
        return NULL;
    const char *start = skip_blanks(card->text + 2, margin(card));
    return start < margin(card) ? start : NULL;
}

static bool is_statement(struct jcl_scanner *s, const char *start)
{
    return operation_at(s->arena, start, start + strcspn(start, JCL_BLANKS)) != JCL_UNKNOWN;
}

static const char *scan_operands(const char *at, const char *end, bool *quoted)
{
    for (; at < end && (*quoted || !isblank((unsigned char)*at)); at++)
        *quoted ^= *at == '\'';
    return at;
}

static const char *end_of_operands(const struct card *card, const char *start, bool *quoted)
{
    const char *tail = margin(card), *end = scan_operands(start, tail, quoted);
    if (end != tail || end == start || !*tail)
        return end;
    const bool runs_on = *quoted
                             ? strchr(tail, '\'') != NULL
                             : !isblank((unsigned char)*tail) && (end[-1] != ',' || strpbrk(tail, "=,()'"));
    return runs_on ? scan_operands(end, end + strlen(end), quoted) : end;
}

static bool read_operands(struct jcl_scanner *s, struct jcl_statement *statement, const char *start)
{
    const struct card *card = statement->place.card;
    for (bool quoted = false;; card = s->source.cards.items[s->next++]) {
        const char *end = end_of_operands(card, start, &quoted);
        *LIST_ADD(s->arena, statement->pieces) = (struct jcl_piece){ card, start, end };
        if (!quoted && (end == start || end[-1] != ','))
            return true;
        const struct place place = card_place(card, quoted ? start : end - 1, end);
        start = continuation(s);
        if (!start || (!quoted && is_statement(s, start))) {
            diag_at(s->diag, place, SST300A, "%s, but no card continues the statement",
                    quoted ? "an apostrophe is open" : "the operands end in a comma");
            return diag_advise(s->diag, "A continuation starts with // and a blank.");
        }
        if (quoted) { /* an editor may have dropped the blanks up to the margin */
            const size_t dropped = size_less(LAST_COLUMN, utf8_length(card->text));
            const char *blanks = arena_format(s->arena, "%*s", (int)dropped, "");
            *LIST_ADD(s->arena, statement->pieces) = (struct jcl_piece){ NULL, blanks, blanks + dropped };
            const char *resume = utf8_skip(peek(s)->text, RESUME_COLUMN - 1);
            start = resume < start ? resume : start;
        }
    }
}

static const char *find_then(const char *at, const char *end)
{
    for (; at + 4 <= end; at++)
        if (strncasecmp(at, "THEN", 4) == 0 && strchr(" \t)", at[-1]) && strchr(JCL_BLANKS, at[4]))
            return at;
    return NULL;
}

/* An expression holds blanks, and goes on from card to card until THEN. */
static bool read_expression(struct jcl_scanner *s, struct jcl_statement *statement, const char *start)
{
    for (const struct card *card = statement->place.card;; card = s->source.cards.items[s->next++]) {
        const char *then = find_then(start, start + strlen(start));
        *LIST_ADD(s->arena, statement->pieces) =
            (struct jcl_piece){ card, start - 1, then ? then : margin(card) };
        if (then)
            return true;
        start = continuation(s);
        if (!start || is_statement(s, start))
            return diag_at(s->diag, statement->place, SST300A, "this IF has no THEN");
    }
}

/* The value of DLM=, or NULL. */
static const char *delimiter(struct arena *arena, const struct jcl_statement *statement)
{
    for (size_t i = 0; i < statement->pieces.count; i++) {
        const struct jcl_piece *piece = &statement->pieces.items[i];
        const char *text = arena_text(arena, piece->start, (size_t)(piece->end - piece->start));
        const char *value = strcasestr(text, "DLM=");
        if (value && (value == text || value[-1] == ',')) {
            const bool quoted = value[4] == '\'';
            value += 4 + quoted;
            return *value ? arena_text(arena, value, strcspn(value, quoted ? "'" : ",")) : NULL;
        }
    }
    return NULL;
}

static void read_data(struct jcl_scanner *s, struct jcl_statement *statement, bool holds_jcl)
{
    const char *end = delimiter(s->arena, statement);
    for (; s->next < s->source.cards.count; s->next++) {
        const struct card *card = s->source.cards.items[s->next];
        const bool delimits = text_starts(card->text, end ? end : "/*");
        if (delimits || (!holds_jcl && text_starts(card->text, "//"))) {
            s->next += delimits;
            return;
        }
        *LIST_ADD(s->arena, statement->data.cards) = card;
    }
}

static bool read_stray_cards(struct jcl_scanner *s, struct jcl_statement *statement)
{
    const struct card *card = peek(s);
    const char *start = card->text + strspn(card->text, JCL_BLANKS);
    *statement = (struct jcl_statement){
        .operation = JCL_DD, .name = "SYSIN", .place = card_place(card, start, margin(card)), .implied = true
    };
    read_data(s, statement, false);
    return *start != '/' || text_starts(start, "/*") ||
           diag_at(s->diag, statement->place, SST300A, "a statement starts with // in columns 1 and 2");
}

static bool refuse_operation(struct jcl_scanner *s, const struct jcl_statement *statement, const char *word,
                             const char *end)
{
    const char *text = statement->place.card->text;
    if (statement->operation == JCL_UNSUPPORTED)
        return diag_at(s->diag, statement->place, SST002A, "%.*s is not supported", (int)(end - word), word);
    diag_at(s->diag, statement->place, SST300A, "expected an operation such as EXEC or DD");
    if (strstr(text, "\xC2\xA0"))
        return diag_advise(s->diag, "The card holds a no-break space, as web pages have them: type a blank.");
    return diag_advise(s->diag, *statement->name
                                    ? "A name starts in column 3, and a blank follows it."
                                    : "If this continues the card before it, that must end in a comma. "
                                      "A name starts in column 3.");
}

static bool read_statement(struct jcl_scanner *s, struct jcl_statement *statement)
{
    const struct card *card = s->source.cards.items[s->next++];
    const char *name = card->text + 2, *name_end = skip_word(name, margin(card));
    const char *word = skip_blanks(name_end, margin(card)), *word_end = skip_word(word, margin(card));
    const char *start = skip_blanks(word_end, margin(card));
    *statement = (struct jcl_statement){ .operation = operation_at(s->arena, word, word_end),
                                         .name = text_upper(s->arena, name, (size_t)(name_end - name)),
                                         .place = card_place(card, word, word_end) };
    const enum jcl_operation operation = statement->operation;
    if (operation >= JCL_UNSUPPORTED || (operation == JCL_NULL && *statement->name))
        return refuse_operation(s, statement, word, word_end);
    if (*statement->name)
        statement->place = card_place(card, name, name_end);
    if (operation == JCL_IF)
        return read_expression(s, statement, start);
    if (operation == JCL_PEND || operation == JCL_ELSE || operation == JCL_ENDIF)
        return true;
    if (!read_operands(s, statement, start))
        return false;

    const char *first = arena_text(s->arena, start, size_min(strcspn(start, ", \t"), strlen("DATA") + 1));
    if (operation == JCL_DD && jcl_among(first, "* DATA")) {
        read_data(s, statement, jcl_among(first, "DATA"));
        return true;
    }
    /* A mark in column 72 continues the remark. */
    for (card = statement->pieces.items[statement->pieces.count - 1].card;
         !strchr(JCL_BLANKS, *margin(card)) && (start = continuation(s)) && !is_statement(s, start) &&
         start[strcspn(start, "= \t")] != '=';)
        card = s->source.cards.items[s->next++];
    return true;
}

bool jcl_read_statements(struct arena *arena, const struct source *source, struct jcl_statements *statements,
                         struct diag *diag)
{
    struct jcl_scanner s = { .arena = arena, .source = *source, .diag = diag };
    LIST(struct jcl_statement) list = { 0 };
    for (const struct card *card; (card = peek(&s));) {
        if (text_starts(card->text, "/*")) /* a spare delimiter, or a statement for JES2 */
            s.next++;
        else if (!(text_starts(card->text, "//") ? read_statement : read_stray_cards)(&s,
                                                                                      LIST_ADD(arena, list)))
            return false;
    }
    *statements = (struct jcl_statements){ list.items, list.count };
    return true;
}
