/* key_cursor.c - keys are made for a few records at a time, so that both stay in the first-level cache. */
#include "config.h"

#include "engine/key_cursor.h"

#include "base/signals.h"

void key_cursor_open(struct key_cursor *cursor, struct arena *arena, struct stream *stream,
                     const struct keyer *keyer)
{
    *cursor = (struct key_cursor){ .stream = stream,
                                   .flow = FLOW_INITIALIZER,
                                   .lane = { &cursor->flow },
                                   .keys = keyer ? keys_create(arena, keyer)
                                                 : (struct keys){ .capacity = SIZE_MAX },
                                   .last_key = keyer ? arena_alloc(arena, keyer->length) : NULL };
}

static bool check_order(const struct key_cursor *cursor, struct diag *diag)
{
    const size_t length = cursor->keys.keyer->length;
    const uint8_t *before = cursor->last_key;
    for (size_t i = 0; i < cursor->portion.count; before = key_at(cursor->keys.array, i++)) {
        if (memcmp(before, key_at(cursor->keys.array, i), length) > 0) {
            diag_record(diag, record_origin(cursor->portion.records[i]), ICE424A,
                        "%s HAS A KEY OUT OF SEQUENCE", cursor->checked);
            return diag_advise(
                diag, "Leave SORTED out, and the file is sorted first. One that z/OS sorted and that "
                      "was then converted to ASCII needs --collate ebcdic.");
        }
    }
    memmove(cursor->last_key, before, length);
    return true;
}

static bool make_keys(const struct key_cursor *cursor, struct diag *diag)
{
    const struct keyer *keyer = cursor->keys.keyer;
    return !keyer || (keyer_encode(keyer, cursor->portion.records, cursor->portion.count,
                                   cursor->keys.array.first, diag) &&
                      (!cursor->checked || check_order(cursor, diag)));
}

bool key_cursor_fill(struct key_cursor *cursor, struct lane *lane)
{
    while (key_cursor_at_end(cursor) && !cursor->portion.final) {
        cursor->lane.worker = lane->worker;
        if (!backlog_fill(&cursor->backlog, cursor->stream, &cursor->lane)) {
            lane->diag = cursor->lane.diag;
            return false;
        }
        cursor->portion =
            backlog_take(&cursor->backlog, size_min(cursor->backlog.rest.count, cursor->keys.capacity));
        cursor->index = 0;
        cursor->taken += cursor->portion.count;
        if (!signals_check(&lane->diag) || !make_keys(cursor, &lane->diag))
            return false;
    }
    return true;
}
