/* ams.c - IDCAMS cards become tokens, and those become lists and the modal commands IF, DO and SET. */
#include "config.h"

#include "idcams/ams.h"

#include <ctype.h>

#include "base/utf8.h"
#include "idcams/ams_parameters.h"

#define MAX_DEPTH 20 /* of parentheses, and of IF and DO together */
#define SEPARATORS " \t,"
#define END_OF_COMMAND ";"

struct command_reader {
    struct arena *arena;
    LIST(struct ams_item) tokens; /* the last is an end of command */
    size_t next;
    struct diag *diag; /* for an error after which nothing more can be read */
    struct log *log;
    const struct source *cards;
    const struct ams_command *first;
    bool read;
};

/* Past column 72 there may be a sequence number.  Anything else there was typed as part of the command. */
static const char *end_of_card(const struct card *card)
{
    const char *tail = utf8_skip(card->text, 72);
    const size_t length = text_trimmed_length(tail);
    const bool numbered = length == 8 && isdigit((unsigned char)tail[7]) && !strpbrk(tail, "().=;");
    return numbered ? tail : tail + length;
}

static bool is(const struct ams_item *token, const char *words)
{
    return !token->quoting && jcl_among(token->word, words);
}

static const char *take_quoted(struct command_reader *r, struct ams_item *token, const char *at,
                               const char *end)
{
    token->quoting = (char)(*at == '\'' ? 'C' : toupper((unsigned char)*at++));
    for (const char *open = at++; at < end; at++)
        if (*at == '\'' && *++at != '\'') {
            token->word = jcl_unquote(r->arena, arena_text(r->arena, open, (size_t)(at - open)));
            return at;
        }
    return NULL;
}

static const char *take_word(struct command_reader *r, struct ams_item *token, const char *start,
                             const char *end)
{
    static const char operators[] = "=<>^!\xC2\xAC";
    const char *at = start + strspn(start, operators);
    if (strchr("();", *start))
        at++;
    else if (at == start)
        while (at < end && !strchr(SEPARATORS "();", *at) && !strchr(operators, *at) &&
               strncmp(at, "/*", 2) != 0)
            at++;
    token->word = arena_text(r->arena, start, (size_t)(at - start));
    return at;
}

/* A hyphen at the end of a card continues the command, and a plus sign continues its last word. */
static char end_card(struct command_reader *r, size_t first, struct place place)
{
    if (r->tokens.count == first)
        return 0;
    struct ams_item *last = &r->tokens.items[r->tokens.count - 1];
    const size_t length = strlen(last->word);
    if (last->quoting || !strchr("-+", last->word[length - 1])) {
        *LIST_ADD(r->arena, r->tokens) = (struct ams_item){ END_OF_COMMAND, 0, place };
        return 0;
    }
    const char mark = last->word[length - 1];
    last->word = arena_text(r->arena, last->word, length - 1);
    r->tokens.count -= length == 1;
    return (char)(length > 1 ? mark : '-');
}

static bool refuse_tail(const struct command_reader *r, struct place place)
{
    diag_at(r->diag, place, SST002A, "text after a semicolon is not supported");
    return diag_advise(r->diag, "z/OS ignores it. Make it a comment, or put it on a card of its own.");
}

static bool tokenize(struct command_reader *r, const struct source *cards)
{
    struct place comment = { NULL }, place = { NULL };
    char mark = 0;
    for (size_t i = 0; i < cards->cards.count; i++) {
        const struct card *card = cards->cards.items[i];
        const char *end = end_of_card(card);
        size_t first = r->tokens.count;
        if (end - card->text > 255)
            return diag_at(r->diag, (struct place){ card, 1, 1 }, SST013A,
                           "this card is longer than 255 bytes");
        for (const char *at = card->text, *start; (start = at += strspn(at, SEPARATORS)) < end;) {
            if (comment.card || strncmp(at, "/*", 2) == 0) {
                const char *close = strstr(at + (comment.card ? 0 : 2), "*/");
                comment = close          ? (struct place){ NULL }
                          : comment.card ? comment
                                         : card_place(card, at, at + 2);
                at = close ? close + 2 : end;
                continue;
            }
            if (!cards->free_form && r->tokens.count > first && is(LIST_END(r->tokens) - 1, END_OF_COMMAND))
                return refuse_tail(r, card_place(card, at, end));
            struct ams_item *token = LIST_ADD(r->arena, r->tokens);
            at = *at == '\'' || (strchr("CXcx", *at) && at[1] == '\'') ? take_quoted(r, token, at, end)
                                                                       : take_word(r, token, at, end);
            place = token->place = card_place(card, start, at ? at : end);
            if (!at)
                return diag_at(r->diag, place, SST310A, "this apostrophe is not closed");
            if (mark == '+' && strlen(token[-1].word) < 255) {
                token[-1].word = arena_format(r->arena, "%s%s", token[-1].word, token->word);
                first = --r->tokens.count - 1;
            }
            mark = 0;
        }
        if (r->tokens.count > first)
            mark = end_card(r, first, place);
    }
    *LIST_ADD(r->arena, r->tokens) = (struct ams_item){ END_OF_COMMAND, 0, place };
    return !comment.card || diag_at(r->diag, comment, SST310A, "this comment is not closed");
}

static const struct ams_item *peek(const struct command_reader *r)
{
    return &r->tokens.items[r->next];
}

static const struct ams_item *take(struct command_reader *r)
{
    const struct ams_item *token = peek(r);
    r->next += r->next + 1 < r->tokens.count;
    return token;
}

static bool accept(struct command_reader *r, const char *words)
{
    return is(peek(r), words) && take(r);
}

static bool at_end(struct command_reader *r)
{
    while (is(peek(r), END_OF_COMMAND) && r->next + 1 < r->tokens.count)
        r->next++;
    return r->next + 1 == r->tokens.count;
}

static bool expected(const struct command_reader *r, const char *what)
{
    diag_at(r->diag, peek(r)->place, SST310A, "expected %s", what);
    return is(peek(r), END_OF_COMMAND) &&
           diag_advise(r->diag, "A hyphen at the end of a card continues a command.");
}

static bool read_list(struct command_reader *r, struct ams_item *parent, unsigned depth)
{
    while (!is(peek(r), depth > 0 ? ") " END_OF_COMMAND : ") ELSE " END_OF_COMMAND)) {
        struct ams_item item = is(peek(r), "(") ? (struct ams_item){ "", 0, peek(r)->place } : *take(r);
        if (depth == MAX_DEPTH)
            return expected(r, "fewer parentheses");
        item.has_list = accept(r, "(");
        if (item.has_list &&
            !(read_list(r, &item, depth + 1) && (accept(r, ")") || expected(r, "a closing parenthesis"))))
            return false;
        *LIST_ADD(r->arena, parent->list) = item;
    }
    return depth > 0 || !is(peek(r), ")") || expected(r, "a parameter: this parenthesis closes nothing");
}

/* (LASTCC | MAXCC) comparison number */
static bool read_code(struct command_reader *r, struct ams_command *command)
{
    command->code.maximum = is(peek(r), "MAXCC");
    if (!accept(r, "LASTCC MAXCC"))
        return expected(r, "LASTCC or MAXCC");
    command->code.comparison = comparison_named(peek(r)->word);
    if (command->verb == AMS_SET ? command->code.comparison != WHEN_EQUAL : !command->code.comparison)
        return expected(r, command->verb == AMS_SET ? "=" : "a comparison");
    take(r);
    return ams_number(take(r), 99999, &command->code.number, r->diag);
}

/* A command that is wrong or not supported has a plain end, so those after it can be read too. */
static bool read_parameters(struct command_reader *r, struct ams_item *verb, struct ams_command *command)
{
    struct diag diag;
    if (!read_list(r, verb, 0))
        return false;
    if (!ams_command_read(r->arena, verb, command, &diag))
        log_diag(r->log, &diag);
    return true;
}

static bool read_command(struct command_reader *r, struct ams_command *command, unsigned depth);

/* Up to the END of a DO, or at depth 0 to the last card. */
static bool read_commands(struct command_reader *r, const struct ams_command **link, unsigned depth)
{
    while (!at_end(r)) {
        if (depth > 0 && accept(r, "END"))
            return true;
        struct ams_command *command = NEW(r->arena, struct ams_command);
        *link = command;
        link = &command->next;
        if (!read_command(r, command, depth))
            return false;
    }
    return depth == 0 || diag_at(r->diag, peek(r)->place, SST310A, "a DO has no END");
}

/* nothing | command | DO command... END */
static bool read_clause(struct command_reader *r, const struct ams_command **clause, unsigned depth)
{
    if (depth == MAX_DEPTH)
        return expected(r, "fewer IF commands within each other");
    if (is(peek(r), "ELSE " END_OF_COMMAND))
        return true;
    if (accept(r, "DO"))
        return read_commands(r, clause, depth + 1);
    struct ams_command *command = NEW(r->arena, struct ams_command);
    *clause = command;
    return read_command(r, command, depth + 1);
}

static bool read_command(struct command_reader *r, struct ams_command *command, unsigned depth)
{
    struct ams_item verb = *take(r);
    command->place = verb.place;
    if (!is(&verb, "IF SET"))
        return read_parameters(r, &verb, command);
    command->verb = is(&verb, "IF") ? AMS_IF : AMS_SET;
    if (!read_code(r, command))
        return false;
    if (command->verb == AMS_SET)
        return is(peek(r), "ELSE END " END_OF_COMMAND) || expected(r, "the end of the SET command");
    if (!accept(r, "THEN"))
        return expected(r, "THEN");
    return read_clause(r, &command->code.then, depth) &&
           (at_end(r) || !accept(r, "ELSE") || read_clause(r, &command->code.otherwise, depth));
}

static void read_cards(void *context)
{
    struct command_reader *r = context;
    r->read = tokenize(r, r->cards) && read_commands(r, &r->first, 0);
}

bool ams_read(struct arena *arena, const struct source *cards, const struct ams_command **first,
              struct log *log)
{
    struct diag diag;
    struct command_reader r = { .arena = arena, .diag = &diag, .log = log, .cards = cards };
    const size_t errors = log->errors;
    if (!arena_within_budget(arena, read_cards, &r))
        diag_fail(&diag, SST013A, "the commands take more than %zu MiB to prepare", PLAN_BUDGET / MIB);
    *first = r.first;
    return r.read ? log->errors == errors : log_diag(log, &diag);
}
