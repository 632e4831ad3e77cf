/* inputs.c - questions about a step's inputs as a whole. */
#include "config.h"

#include "operator/inputs.h"

#include <inttypes.h>

uint64_t inputs_size(const struct inputs *inputs, size_t first, size_t count)
{
    uint64_t size = 0;
    for (const struct input *input = inputs->files + first; input < inputs->files + first + count; input++) {
        if (!input->seekable || dd_is_compressed(input->dataset->dd))
            return 0;
        size += input->size;
    }
    return size;
}

struct record_buffer heading_create(struct arena *arena, size_t count, size_t lrecl)
{
    const struct batch_limits room = { .bytes = size_min(count * lrecl, MAX_HEADING_BYTES),
                                       .records = count };
    return record_buffer_create(arena, &room, lrecl);
}

static const struct record_buffer *first_heading(const struct inputs *inputs)
{
    const struct record_buffer *heading = inputs->headings;
    while (heading < inputs->headings + inputs->count && heading->count == 0)
        heading++;
    return heading; /* there is an empty one after the last */
}

struct batch inputs_heading(const struct inputs *inputs)
{
    return record_buffer_batch(first_heading(inputs), (struct batch){ NULL });
}

bool inputs_check_headings(const struct inputs *inputs, struct diag *diag)
{
    const struct record_buffer *first = first_heading(inputs);
    for (const struct record_buffer *other = first; other < inputs->headings + inputs->count; other++)
        if (other->count > 0 &&
            (other->used != first->used || memcmp(other->bytes, first->bytes, first->used) != 0))
            return diag_record(diag, record_origin(other->records[0]), SST014A,
                               "--header: the inputs of the merge have different headings");
    return true;
}

enum line_end inputs_line_end(const struct inputs *inputs)
{
    enum line_end end = 0;
    for (size_t i = 0; !end && i < inputs->count && inputs->files[i].dataset->filedata == FILEDATA_TEXT; i++)
        end = inputs->files[i].line_end;
    return end;
}

bool inputs_check_unchanged(const struct inputs *inputs, struct diag *diag)
{
    for (size_t i = 0; i < inputs->count; i++)
        if (!input_check_unchanged(&inputs->files[i], diag))
            return false;
    return true;
}

void inputs_log_error(const struct inputs *inputs, const struct diag *error, struct log *log)
{
    struct diag diag = *error;
    if (diag.origin) {
        const struct dd *dd = inputs->files[origin_dataset(diag.origin) % MAX_INPUT_DATASETS].dataset->dd;
        diag_prefix(&diag, "%s%s (%s) record %" PRIu64 ": ",
                    diag.origin >= ORIGIN_JOINED ? "joined from " : "", dd->name, dd->path,
                    origin_number(diag.origin));
        diag.place = error->place;
    }
    log_diag(log, &diag);
}
