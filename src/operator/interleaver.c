/* interleaver.c - a merge has at most 100 inputs, so the lowest key is found by looking at each. */
#include "config.h"

#include "operator/interleaver.h"

#include "base/signals.h"

/* An input, and the one record of it that INREC has made and the merge has not taken. */
struct merge_head {
    struct merge_input input;
    struct flow flow;
    struct lane lane;
    struct backlog backlog;
    bool drained;
    struct record_buffer made; /* empty at the end of the input */
    uint8_t *key;
};

struct interleaver {
    struct stream stream;
    const struct keyer *keyer;
    struct merge_head *heads;
    size_t count, primed;
    struct record_buffer *buffer;
    struct interpreter interpreter;
    struct diag fault; /* of the interpreter */
    uint8_t *last_key;
};

static bool advance(struct interleaver *in, struct merge_head *head, struct lane *lane)
{
    struct batch one = { NULL };
    record_buffer_clear(&head->made);
    while (one.count == 0 && !head->drained) {
        head->lane.worker = lane->worker;
        if (!backlog_fill(&head->backlog, head->input.stream, &head->lane)) {
            lane->diag = head->lane.diag;
            return false;
        }
        one = backlog_take(&head->backlog, size_min(head->backlog.rest.count, 1));
        head->drained = one.final;
    }
    if (one.count == 0)
        return true;
    if (interpreter_load(&in->interpreter, one.records[0], false) &&
        interpreter_emit(&in->interpreter, 0, &head->made))
        return keyer_encode(in->keyer, head->made.records, 1, head->key, &lane->diag);
    lane->diag = in->fault;
    return false;
}

/* Ties go to the earlier input.  NULL if all have ended. */
static struct merge_head *lowest(const struct interleaver *in)
{
    struct merge_head *found = NULL;
    for (struct merge_head *head = in->heads; head < in->heads + in->count; head++)
        if (head->made.count > 0 && (!found || memcmp(head->key, found->key, in->keyer->length) < 0))
            found = head;
    return found;
}

static bool take(struct interleaver *in, struct merge_head *head, struct lane *lane)
{
    const struct record record = head->made.records[0];
    memcpy(record_buffer_end(in->buffer), record.data, record_length(record));
    record_buffer_add(in->buffer, record_length(record), record_origin(record));
    memcpy(in->last_key, head->key, in->keyer->length);
    return advance(in, head, lane) &&
           (head->made.count == 0 || memcmp(in->last_key, head->key, in->keyer->length) <= 0 ||
            merge_input_out_of_order(&head->input, record_origin(head->made.records[0]), &lane->diag));
}

static bool interleave(struct stream *stream, struct lane *lane, struct batch *batch)
{
    struct interleaver *in = (struct interleaver *)stream;
    for (; in->primed < in->count; in->primed++)
        if (!advance(in, &in->heads[in->primed], lane))
            return false;
    struct merge_head *head;
    for (record_buffer_clear(in->buffer); (head = lowest(in)) && !record_buffer_full(in->buffer);)
        if (!take(in, head, lane))
            return false;
    *batch = record_buffer_batch(in->buffer, (struct batch){ .last = true, .final = !head });
    return signals_check(&lane->diag);
}

struct stream *interleaver_create(struct wiring *wiring, const struct program *inrec,
                                  const struct keyer *keyer, const struct merge_input *inputs, size_t count)
{
    struct arena *arena = wiring->arena;
    struct interleaver *in = NEW(arena, struct interleaver);
    *in = (struct interleaver){ .stream = { interleave },
                                .keyer = keyer,
                                .heads = NEW_ARRAY(arena, struct merge_head, count),
                                .count = count,
                                .buffer = wiring_buffers(wiring, BUFFER_OWN),
                                .last_key = arena_alloc(arena, keyer->length) };
    in->interpreter = interpreter_make(inrec, arena_alloc(arena, inrec->state_size),
                                       wiring_workspaces(wiring, inrec->workspace_size)[0], &in->fault);
    for (size_t i = 0; i < count; i++) {
        struct merge_head *head = &in->heads[i];
        *head = (struct merge_head){ .input = inputs[i],
                                     .flow = FLOW_INITIALIZER,
                                     .lane = { &head->flow },
                                     .made = record_buffer_create(
                                         arena, &(struct batch_limits){ .records = 1 }, inrec->longest),
                                     .key = arena_alloc(arena, keyer->length) };
    }
    return &in->stream;
}
