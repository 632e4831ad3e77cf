/* log.c - the shape of messages.  A line is `ICE054I 0 text`, as on z/OS, where the 0 is a trace code.
 * One about a card starts with its DD, line and column, and shows the card with a caret.  All text
 * is made visible as it enters the log, so the only line ends and escapes in a listing are our own. */
#include "config.h"

#include "base/log.h"

#include <fnmatch.h>
#include <string.h>

#include "base/text.h"
#include "base/typo.h"
#include "base/utf8.h"
#include "base/visible.h"

static enum severity severity_of(enum message message)
{
    const char *id = message_id(message);
    const int letter = *id ? id[strlen(id) - 1] : 'I';
    return letter == 'I' ? SEVERITY_INFORMATION : letter == 'W' ? SEVERITY_WARNING : SEVERITY_ERROR;
}

static void add(struct log *log, struct log_entry entry)
{
    entry.severity = severity_of(entry.message);
    entry.failure = entry.severity == SEVERITY_ERROR ? entry.failure : FAILURE_NONE;
    *LIST_ADD(log->arena, log->entries) = entry;
    log->errors += entry.severity == SEVERITY_ERROR;
}

void log_message(struct log *log, enum message message, const char *format, ...)
{
    struct diag line;
    va_list arguments;
    va_start(arguments, format);
    diag_vfail(&line, message, format, arguments);
    va_end(arguments);
    log_diag(log, &line);
}

/* A card that looks like a message number is indented, so that a search of the listing does not take it for a
 * message. */
static bool starts_like_a_message(const char *text)
{
    return fnmatch("[A-Z][A-Z][A-Z][0-9][0-9][0-9]*", text, 0) == 0;
}

/* The card, and under it a caret.  Tabs are repeated so that the caret lines up however they are shown. */
static const char *underlined(struct arena *arena, struct place place)
{
    char *marks = arena_alloc(arena, (size_t)place.column + place.width + 1);
    const char *text = place.card->text;
    size_t at = 0;
    for (; at + 1 < place.column; at++)
        marks[at] = *text && utf8_next(&text) == '\t' ? '\t' : ' ';
    marks[at] = '^';
    memset(marks + at + 1, '~', size_less(place.width, 1));
    const char *margin = starts_like_a_message(place.card->text) ? " " : "";
    return arena_format(arena, "%s%s\n%s%s\n", margin, visible(arena, place.card->text), margin, marks);
}

/* If the word at fault holds a look-alike character, such as a curly quote, that is the likeliest cause, so
 * advice on it replaces the diag's own. */
static const char *advice_for(const struct diag *diag)
{
    if (!diag->place.card || diag->origin)
        return diag->advice;
    const char *start = utf8_skip(diag->place.card->text, diag->place.column - 1),
               *end = utf8_skip(start, diag->place.width);
    const char *odd =
        typo_in_characters(start, (size_t)(end - start) + strcspn(end, *start == '\'' ? "" : " '"));
    return odd ? odd : diag->advice;
}

bool log_diag(struct log *log, const struct diag *diag)
{
    struct arena *arena = log->arena;
    const struct card *card = diag->place.card;
    const char *text =
        card ? arena_format(arena, "%s:%zu:%u: %s", card->source, card->line, diag->place.column, diag->text)
             : arena_format(arena, "%s", diag->text);
    const char *detail = card ? underlined(arena, diag->place) : "";
    const struct place *definition = card ? diag->place.definition : NULL;
    if (definition)
        detail = arena_format(arena, "%s          The symbol is defined at %s:%zu:\n%s", detail,
                              visible(arena, definition->card->source), definition->card->line,
                              underlined(arena, *definition));
    const char *advice = advice_for(diag);
    if (*advice)
        detail = arena_format(arena, "%s          %s\n", detail, visible(arena, advice));
    add(log, (struct log_entry){ .message = diag->message,
                                 .text = visible(arena, text),
                                 .detail = detail,
                                 .failure = diag->failure,
                                 .cause = diag->cause });
    log->unheard |= diag->cause == CAUSE_CLOSED_OUTPUT;
    if (LIST_END(log->entries)[-1].severity == SEVERITY_ERROR && !log->first_error) {
        struct diag *first = arena_copy(arena, diag, sizeof *diag);
        first->place = (struct place){ NULL };
        first->origin = 0;
        log->first_error = first;
    }
    return false;
}

void log_append_entry(struct log *log, const struct log *from, const struct log_entry *entry)
{
    struct log_entry own = *entry;
    if (from->arena != log->arena) {
        own.text = arena_format(log->arena, "%s", entry->text);
        own.detail = arena_format(log->arena, "%s", entry->detail);
    }
    add(log, own);
}

void log_append(struct log *log, const struct log *from)
{
    for (size_t i = 0; i < from->entries.count; i++)
        log_append_entry(log, from, &from->entries.items[i]);
}

/* STYLE is an ECMA-48 escape code, or NULL. */
static const char *styled(struct arena *arena, const char *style, const char *text)
{
    return style && *text ? arena_format(arena, "%s%s\033[0m", style, text) : text;
}

static void add_lines(struct arena *arena, struct texts *lines, const struct log_entry *entry, bool coloured)
{
    static const char *const colours[] = {
        [SEVERITY_WARNING] = "\033[1;35m", [SEVERITY_ERROR] = "\033[1;31m"
    };
    const char *colour = coloured ? colours[entry->severity] : NULL, *id = message_id(entry->message);
    TEXTS_ADD(arena, *lines, "%s%s%s", styled(arena, colour, id), *id ? " 0 " : "",
              styled(arena, colour ? "\033[1m" : NULL, entry->text));
    for (char *rest = arena_format(arena, "%s", entry->detail); rest && *rest;) {
        const char *line = strsep(&rest, "\n");
        const bool is_caret = !line[strspn(line, " \t^~")];
        *LIST_ADD(arena, *lines) = styled(arena, is_caret ? colour : NULL, line);
    }
}

const char *log_take(struct log *log, enum severity least, bool coloured)
{
    struct arena *scope = arena_child(log->arena);
    struct texts lines = { NULL };
    for (size_t i = log->printed; i < log->entries.count; i++)
        if (log->entries.items[i].severity >= least)
            add_lines(scope, &lines, &log->entries.items[i], coloured);
    const char *text = text_join(log->arena, lines, "\n");
    arena_destroy(scope);
    log->printed = log->entries.count;
    return text;
}
