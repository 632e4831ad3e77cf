/* statement.c - the coding rules.
 *
 * A deck that z/OS accepts must mean here what it means there, so every lenient reading below is of something
 * that z/OS refuses.  Where z/OS accepts a card but drops what looks like part of a statement, we do the
 * same, and warn. */
#include "config.h"

#include "cards/statement.h"

#include <strings.h>

#include "base/text.h"
#include "base/typo.h"
#include "base/utf8.h"

#define RESUME_COLUMN 16
#define PUNCTUATION ",=()'"

/* The part of a card that counts. */
struct card_view {
    const struct card *card;
    const char *at, *end;
    bool marked; /* in column 72 */
};

/* A statement's operands, as far as they have been read. */
struct operands {
    char *text;
    size_t length;
    bool in_literal;
};

static bool is_blank(const struct assembler *assembler, char c)
{
    return c == ' ' || (c == '\t' && !assembler->strict);
}

static const char *skip(const struct assembler *assembler, const char *at, const char *end, bool blanks)
{
    while (at < end && is_blank(assembler, *at) == blanks)
        at++;
    return at;
}

/* Even in a wide deck, a card may have been punched by the rules: it has a sequence number, or it is cut in
 * the middle of something with a mark in its last column. */
static bool keeps_columns(const char *text)
{
    const char *mark = utf8_skip(text, LAST_TEXT_COLUMN);
    const size_t columns = LAST_TEXT_COLUMN + text_trimmed_length(mark);
    if (columns == CARD_COLUMNS)
        return !strpbrk(mark, PUNCTUATION) && strspn(mark + 5, "0123456789") == 4;
    return columns == LAST_TEXT_COLUMN + 1 && strchr("Xx*+-", *mark) && mark[-1] != ' ';
}

static struct card_view view_of(const struct assembler *assembler, const struct card *card)
{
    const char *text = card->text;
    if (assembler->source->free_form || (assembler->wide && !keeps_columns(text)))
        return (struct card_view){ .card = card, .at = text, .end = text + strlen(text), .marked = false };
    const char *mark = utf8_skip(text, LAST_TEXT_COLUMN);
    return (struct card_view){
        .card = card, .at = text, .end = mark, .marked = *mark && !is_blank(assembler, *mark)
    };
}

static bool is_comment(const struct assembler *assembler, struct card_view view)
{
    const char *first = skip(assembler, view.at, view.end, true);
    return first == view.end || *view.at == '*' ||
           (!assembler->strict && (*first == '*' || strncmp(first, "//*", 3) == 0));
}

static bool next_card(struct assembler *assembler, struct card_view *view, bool skips_comments)
{
    while (assembler->next < assembler->source->cards.count) {
        *view = view_of(assembler, assembler->source->cards.items[assembler->next++]);
        if (!skips_comments || !is_comment(assembler, *view))
            return true;
    }
    return false;
}

/* The next word of VIEW, which moves past it. */
static const char *take_word(const struct assembler *assembler, struct card_view *view, struct place *place)
{
    const char *start = skip(assembler, view->at, view->end, true);
    view->at = skip(assembler, start, view->end, false);
    *place = card_place(view->card, start, view->at);
    return arena_text(assembler->log->arena, start, (size_t)(view->at - start));
}

static struct place place_of_mark(struct card_view view)
{
    return card_place(view.card, view.end, view.end + strlen(view.end));
}

static bool continuation_missing(struct card_view view, struct diag *diag)
{
    diag_at(diag, view.marked ? place_of_mark(view) : card_place(view.card, view.at - 1, view.at), ICE003A,
            "the statement is continued here, but no card follows");
    return diag_advise(
        diag, view.marked ? "Anything in column 72 continues a card."
                          : "The first blank ends the operands, so none may follow a comma within them.");
}

/* A complete statement's remark goes on for as long as column 72 is marked. */
static bool skip_remark(struct assembler *assembler, struct card_view view, struct diag *diag)
{
    struct place place;
    if (assembler->source->free_form && strpbrk(view.at, "=("))
        warn_at(assembler->log, card_place(view.card, view.at + 1, view.end), SST102W,
                "Give each statement an -e of its own, and no blanks between its operands.",
                "this is a remark, since a blank ends the operands");
    while (view.marked) {
        const struct card_view previous = view;
        if (!next_card(assembler, &view, false))
            return continuation_missing(previous, diag);
        if (assembler->is_operation(take_word(assembler, &view, &place)))
            warn_at(assembler->log, place, SST102W,
                    "z/OS reads it so too. If it is meant as a statement, shorten the card before it.",
                    "this card is only a remark, since the one before it has text in column 72");
    }
    return true;
}

/* Copies operands up to a blank outside a literal, or to the end of VIEW. */
static void take_operands(const struct assembler *assembler, struct statement *statement,
                          struct operands *operands, struct card_view *view)
{
    struct arena *arena = assembler->log->arena;
    *LIST_ADD(arena, statement->segments) = (struct segment){ operands->length, view->card, view->at };
    for (; view->at < view->end && (operands->in_literal || !is_blank(assembler, *view->at)); view->at++) {
        operands->in_literal ^= *view->at == '\'';
        operands->text = arena_grow(arena, operands->text, operands->length, 1);
        operands->text[operands->length++] = *view->at;
    }
    if (view->at == view->end && view->marked && strpbrk(utf8_skip(view->end, 1), PUNCTUATION))
        warn_at(assembler->log, place_of_mark(*view), SST102W,
                "z/OS reads it so too. If these are operands, move them to the next card.",
                "columns 72 and later are not part of the statement");
}

/* Moves VIEW to where the operands go on: after a delimiter anywhere, else in column 16 at the latest. */
static bool resume(struct assembler *assembler, struct card_view *view, bool after_delimiter,
                   struct diag *diag)
{
    const struct card_view previous = *view;
    if (!next_card(assembler, view, after_delimiter))
        return continuation_missing(previous, diag);
    const char *first = skip(assembler, view->at, view->end, true),
               *latest = utf8_skip(view->at, RESUME_COLUMN - 1);
    if (first == view->at && first < view->end && !assembler->source->free_form &&
        (assembler->strict || !after_delimiter)) {
        diag_at(diag, card_place(view->card, first, first + 1), ICE001A,
                "a continuation card must be blank in column 1");
        return diag_advise(diag, "The card before it ends in a comma, or has text in column 72.");
    }
    view->at = after_delimiter || first < latest ? first : latest;
    return true;
}

static bool read_operands(struct assembler *assembler, struct statement *statement, struct card_view view,
                          struct diag *diag)
{
    struct operands operands = { NULL, 0, false };
    view.at = skip(assembler, view.at, view.end, true);
    for (;;) {
        take_operands(assembler, statement, &operands, &view);
        const bool after_delimiter =
            !operands.in_literal && operands.length > 0 && strchr(",;:", operands.text[operands.length - 1]);
        if (!after_delimiter && !(view.at == view.end && view.marked && operands.length > 0))
            break;
        if (!resume(assembler, &view, after_delimiter, diag))
            return false;
    }
    statement->text = operands.text ? arena_text(assembler->log->arena, operands.text, operands.length) : "";
    if (!operands.in_literal)
        return skip_remark(assembler, view, diag);
    const char *quote = strrchr(statement->text, '\'');
    diag_at(diag, statement_place(statement, quote, quote + 1), ICE007A, "this apostrophe is never closed");
    return diag_advise(
        diag, "Write an apostrophe within a constant twice. To continue a constant, fill the card to "
              "column 71, mark column 72 and go on in column 16.");
}

/* Decides what the word in column 1 is.  If it is a label, VIEW moves past it. */
static bool read_column_1(struct assembler *assembler, struct card_view *view, struct diag *diag)
{
    struct card_view rest = *view, later;
    struct place place, unused;
    const char *first = take_word(assembler, &rest, &place);
    const char *after_label = rest.at, *second = take_word(assembler, &rest, &unused);
    /* A word with a no-break space or the like is not taken for a label, since that would hide the statement
     * within it. */
    if (typo_in_characters(first, strlen(first)))
        return true;
    if (!assembler->is_operation(first) || assembler->is_operation(second)) {
        if (strpbrk(first, PUNCTUATION) && (!*second || assembler->is_operation(second)))
            warn_at(
                assembler->log, place, SST102W,
                "z/OS reads it so too. If it continues the card before it, that card must end in a comma.",
                "this starts in column 1, so it is a label and has no effect");
        if (!*second || assembler->is_operation(second) || assembler->strict)
            view->at = after_label;
        return true;
    }
    struct assembler ahead = *assembler;
    if (*second ? !assembler->strict : strcasecmp(first, "END") != 0 || !next_card(&ahead, &later, true)) {
        view->at = *second ? view->at : view->end;
        return true;
    }
    diag_at(diag, place, ICE005A, "%s starts in column 1, where z/OS takes it for a label", first);
    diag_advise(diag, "Put a blank before it.");
    return false;
}

bool assembler_next(struct assembler *assembler, struct statement *statement, struct diag *diag)
{
    struct card_view view;
    while (next_card(assembler, &view, true)) {
        *statement = (struct statement){ .operation = "", .text = "" };
        const bool labelled =
            !assembler->source->free_form && !assembler->is_parm && !is_blank(assembler, *view.at);
        if (labelled && !read_column_1(assembler, &view, diag))
            return true;
        const struct card_view whole = view;
        statement->operation = take_word(assembler, &view, &statement->place);
        if (!*statement->operation)
            continue;
        if (assembler->is_parm && !assembler->is_operation(statement->operation)) {
            statement->operation = "";
            view = whole;
        }
        if (strcasecmp(statement->operation, "END") != 0)
            read_operands(assembler, statement, view, diag);
        return true;
    }
    return false;
}

bool source_reaches_column_72(const struct source *source)
{
    for (size_t i = 0; i < source->cards.count && !source->free_form; i++) {
        const char *text = source->cards.items[i]->text, *mark = utf8_skip(text, LAST_TEXT_COLUMN);
        if (*text != '*' && mark[strspn(mark, " ")])
            return true;
    }
    return false;
}

struct place statement_place(const struct statement *statement, const char *start, const char *end)
{
    const struct segment *segments = statement->segments.items;
    const size_t offset = (size_t)(start - statement->text);
    size_t low = 0, high = statement->segments.count;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(segments[middle].offset <= offset ? &low : &high) = middle;
    }
    size_t length = (size_t)(end - start);
    if (low + 1 < statement->segments.count)
        length = size_min(length, segments[low + 1].offset - offset);
    const char *on_card = segments[low].start + (offset - segments[low].offset);
    return card_place(segments[low].card, on_card, on_card + length);
}

struct statement statement_from_card(struct arena *arena, const struct card *card, const char *start,
                                     size_t length)
{
    struct statement statement = { "", card_place(card, start, start + length),
                                   arena_text(arena, start, length) };
    *LIST_ADD(arena, statement.segments) = (struct segment){ 0, card, start };
    return statement;
}
