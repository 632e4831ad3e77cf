/* tail.c - a plain file is judged by its size and last bytes.  Any other has to be decoded to its end, which
 * also finds the damage behind which new records would be out of reach.  So that a month of appends
 * does not cost the square of one, each leaves a memo that the file is whole, in what form, and how it ends.
 */
#include "config.h"

#include "access/tail.h"

#include <inttypes.h>

#include "access/decoder.h"
#include "access/encoding.h"
#include "access/sniff.h"
#include "base/text.h"
#include "dataset/dd.h"

#define PORTION (64 * KIB)

static bool check_byte_order(const struct dataset *dataset, struct diag *diag)
{
    if (!dataset->encoding || !dataset->encoding->has_byte_order || dataset->dd->written)
        return true;
    diag_fail(diag, ICE043A, "ENCODING=%s does not say its byte order", dataset->encoding->name);
    return diag_advise(diag, "Name that too, as in ENCODING=UTF-16LE.");
}

static bool check_header(const struct dataset *dataset, struct mf_header header, struct diag *diag)
{
    const size_t lrecl = dataset->format.lrecl;
    if (!header.prefix.typed ||
        (header.lrecl >= lrecl && header.prefix.size == prefix_of(FILEDATA_MF, lrecl).size))
        return true;
    diag_fail(diag, ICE043A, "its header is for LRECL=%zu, and not %zu", header.lrecl, lrecl);
    return diag_advise(diag, "Give %s the attributes that its file has.", dataset->dd->name);
}

/* Where neither the DD nor a label says what a file holds, its start has to agree. */
static bool is_undeclared(const struct dataset *dataset)
{
    return !dataset->dd->filedata && !dataset->dd->written && !dataset->encoding &&
           !dataset_is_reframed(dataset);
}

static bool decode(struct old_contents *old, struct arena *arena, const struct dataset *dataset,
                   struct diag *diag)
{
    struct input *input = NEW(arena, struct input);
    *input = (struct input){ dataset, .drops_incomplete = true };
    if (!input_open(input, arena, diag))
        return false;
    struct decoder *decoder = decoder_create(arena, input, 1, 8 * MIB);
    struct lane lane = { NULL };
    uint8_t *bytes = arena_alloc(arena, sizeof old->last + PORTION);
    old->size = 0;
    bool good = decoder_start(decoder, input, &lane.diag);
    for (struct stream_read read = { 0 }; good && !read.ended; old->size += read.size) {
        read.size = PORTION;
        good = decoder_read(decoder, bytes + sizeof old->last, &lane, &read);
        const struct file_sample start = { { bytes + sizeof old->last, read.size }, read.ended };
        if (good && old->size == 0 && read.size > 0 && is_undeclared(dataset))
            good = sniff_check_old(dataset, start, &lane.diag);
        memmove(bytes, bytes + read.size, sizeof old->last);
    }
    memcpy(old->last, bytes, sizeof old->last);
    *diag = lane.diag;
    sniff_advise(diag, input->advice);
    return good && check_header(dataset, decoder_header(decoder), diag);
}

/* The start of a memo, which describes the file's form.  A digit for the last line's end follows it. */
static const char *form_of(struct arena *arena, const struct dataset *dataset)
{
    return arena_format(arena, "%s,%zu,%s,%s,", dataset->recfm.text, dataset->format.lrecl,
                        filedata_name(dataset->filedata), dataset->encoding ? dataset->encoding->name : "");
}

void tail_remember(struct arena *arena, const struct dataset *dataset, struct output *output,
                   enum line_end line_end)
{
    if (dataset->dd->disp == DISP_MOD && decoder_is_needed(dataset))
        output_remember(output, arena_format(arena, "%s%d", form_of(arena, dataset), (int)line_end));
}

static bool check_start(struct arena *arena, const struct dataset *dataset, struct diag *diag)
{
    if (!is_undeclared(dataset))
        return true;
    struct dataset as_bytes = *dataset;
    as_bytes.filedata = FILEDATA_TEXT; /* which has no size to check */
    struct input *input = NEW(arena, struct input);
    input->dataset = &as_bytes;
    if (!input_open(input, arena, diag))
        return false;
    const size_t size = size_min(input->size, SNIFF_SAMPLE);
    const struct file_sample sample = { { arena_alloc(arena, size), size }, size == input->size };
    return size == 0 || file_read_at(input->fd, sample.raw.data, size, 0) != 0 ||
           sniff_check_old(dataset, sample, diag);
}

/* If the file is KNOWN by its memo, it need not be decoded. */
static bool check_old(struct old_contents *old, struct arena *arena, const struct dataset *dataset,
                      bool known, struct diag *diag)
{
    struct arena *scope = arena_child(arena);
    const bool good = decoder_is_needed(dataset)
                          ? (known || decode(old, scope, dataset, diag)) && check_byte_order(dataset, diag)
                          : check_start(scope, dataset, diag);
    arena_destroy(scope);
    return good || diag_prefix(diag, "%s: DISP=MOD cannot add to %s: ", dataset->dd->name, dataset->dd->path);
}

static struct tail tail_of(const struct dataset *dataset, struct old_contents old)
{
    if (!dataset_has_lines(dataset) || old.size == 0)
        return (struct tail){ false };
    const bool nl = dataset_takes_nl(dataset) && old.last[1] == EBCDIC_NL;
    const bool open_line = !nl && old.last[1] != dataset_line_feed(dataset);
    return (struct tail){ .open_line = open_line,
                          .line_end = open_line ? 0 : line_end_make(old.last[0] == '\r', nl) };
}

/* Whether what is written first would be wrong behind another writer's records. */
static bool depends_on_end(const struct tail *tail, const struct dataset *dataset)
{
    return tail->open_line ||
           (tail->empty &&
            (decoder_is_needed(dataset) || dataset->filedata == FILEDATA_CSV || dataset->dd->key.length > 0));
}

bool tail_find(struct tail *tail, struct arena *arena, const struct dataset *dataset, struct output *output,
               struct diag *diag)
{
    struct old_contents old = output_old_contents(output);
    const bool empty = old.size == 0;
    const char *form = !empty && old.memo && decoder_is_needed(dataset) ? form_of(arena, dataset) : NULL;
    const bool known = form && text_starts(old.memo, form) && strlen(old.memo) == strlen(form) + 1;
    if (!empty && !check_old(&old, arena, dataset, known, diag))
        return false;
    *tail = known ? (struct tail){ .line_end = (enum line_end)(old.memo[strlen(form)] - '0') }
                  : tail_of(dataset, old);
    tail->empty = empty;
    if (depends_on_end(tail, dataset))
        output_pin_end(output);
    uint64_t record;
    if (known || framing_check_size(dataset, old.size, &record, diag))
        return true;
    diag_fail(diag, ICE043A,
              "INVALID DATA SET ATTRIBUTES: %s LRECL - DISP=MOD would add %zu-byte records to %s, "
              "which has %" PRIu64 " bytes",
              dataset->dd->name, dataset->format.lrecl, dataset->dd->path, old.size);
    return diag_advise(diag, "Give %s the attributes that its file has.", dataset->dd->name);
}
