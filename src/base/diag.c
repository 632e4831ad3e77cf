/* diag.c - filling in a diag. */
#include "config.h"

#include "base/diag.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *id;
    enum failure failure;
} messages[] = {
    [NO_MESSAGE] = { "" },
#define MESSAGE(id, failure) [id] = { #id, FAILURE_##failure },
#include "base/messages.def"
#undef MESSAGE
};

const char *message_id(enum message message)
{
    return messages[message].id;
}

/* The cause that a message always has.  Others are given by diag_because. */
static const enum cause causes[COUNT_OF(messages)] = {
    [SST013A] = CAUSE_LIMIT,     [SST004A] = CAUSE_FRAMING,   [ICE015A] = CAUSE_FRAMING,
    [ICE217A] = CAUSE_FRAMING,   [SST310A] = CAUSE_COMMAND,   [SST311A] = CAUSE_COMMAND,
    [SST343W] = CAUSE_COMMAND,   [SST302A] = CAUSE_SYMBOL,    [ICE007A] = CAUSE_SYNTAX,
    [ICE604A] = CAUSE_SYNTAX,    [ICE018A] = CAUSE_FORMAT,    [ICE617A] = CAUSE_OPERATOR,
    [ICE619A] = CAUSE_OPERATOR,  [ICE626A] = CAUSE_OPERATOR,  [ICE637A] = CAUSE_OPERATOR,
    [ICE644A] = CAUSE_OPERATOR,  [ICE645A] = CAUSE_OPERATOR,  [ICE652A] = CAUSE_OPERATOR,
    [ICE653A] = CAUSE_OPERATOR,  [ICE654A] = CAUSE_OPERATOR,  [ICE656A] = CAUSE_OPERATOR,
    [ICE658A] = CAUSE_OPERATOR,  [ICE660A] = CAUSE_OPERATOR,  [ICE661A] = CAUSE_OPERATOR,
    [ICE002I] = CAUSE_NO_EFFECT, [ICE074I] = CAUSE_NO_EFFECT, [ICE150I] = CAUSE_NO_EFFECT,
    [ICE155I] = CAUSE_NO_EFFECT, [ICE211I] = CAUSE_NO_EFFECT, [ICE219I] = CAUSE_NO_EFFECT
};

const char *failure_abend_code(enum failure failure)
{
    static const char *const codes[] = {
        [FAILURE_S0C7] = "S0C7", [FAILURE_S806] = "S806", [FAILURE_SB37] = "SB37", [FAILURE_S222] = "S222"
    };
    return codes[failure];
}

bool diag_vfail(struct diag *diag, enum message message, const char *format, va_list arguments)
{
    *diag =
        (struct diag){ .message = message, .failure = messages[message].failure, .cause = causes[message] };
    vsnprintf(diag->text, sizeof diag->text, format, arguments);
    return false;
}

bool diag_fail(struct diag *diag, enum message message, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diag_vfail(diag, message, format, arguments);
    va_end(arguments);
    return false;
}

bool diag_at(struct diag *diag, struct place place, enum message message, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diag_vfail(diag, message, format, arguments);
    va_end(arguments);
    diag->place = place;
    return false;
}

bool diag_record(struct diag *diag, uint64_t origin, enum message message, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diag_vfail(diag, message, format, arguments);
    va_end(arguments);
    diag->origin = origin;
    return false;
}

bool diag_advise(struct diag *diag, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(diag->advice, sizeof diag->advice, format, arguments);
    va_end(arguments);
    return false;
}

bool diag_prefix(struct diag *diag, const char *format, ...)
{
    const struct diag inner = *diag;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(diag->text, sizeof diag->text, format, arguments);
    va_end(arguments);
    const size_t used = strlen(diag->text);
    snprintf(diag->text + used, sizeof diag->text - used, "%.*s", (int)(sizeof diag->text - used - 1),
             inner.text);
    diag->place = (struct place){ NULL };
    diag->origin = 0;
    return false;
}

struct hex_text hex_text(const uint8_t *bytes, size_t length)
{
    enum { MOST_BYTES = 32 };
    struct hex_text hex = { "X'" };
    size_t at = 2;
    for (size_t i = 0; i < size_min(length, MOST_BYTES); i++)
        at += (size_t)snprintf(hex.text + at, sizeof hex.text - at, "%02X", bytes[i]);
    snprintf(hex.text + at, sizeof hex.text - at, "%s'", length > MOST_BYTES ? "..." : "");
    return hex;
}
