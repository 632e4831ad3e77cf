/* index.c - as on z/OS, a record that ends before the end of its alternate key is not in the index. */
#include "config.h"

#include "idcams/index.h"

#include <inttypes.h>

#include "cards/values.h"
#include "dataset/label.h"
#include "idcams/copy.h"
#include "idcams/shape.h"

bool index_sort(struct arena *arena, const struct options *options, const struct dd *base,
                const struct association *index, const char *path, uint64_t *repeats, struct diag *diag)
{
    struct key_field field = { field_of_key(base, index->key) };
    const struct order order = { .keys = { &field, 1 } };
    const struct cond has_key = { .kind = COND_CONSTANT,
                                  .field = { 0, 2, format_find("BI") },
                                  .constant = decimal_constant(arena, field_end(&field.field)),
                                  .outcomes = OUTCOME_EQUAL | OUTCOME_ABOVE };
    struct copy sort = { .arena = arena,
                         .options = options,
                         .request = { .implied = { .order = &order,
                                                   .inclusion.cond = is_variable(base) ? &has_key : NULL,
                                                   .keeps_firsts = index->unique },
                                      .scratch = true } };
    struct dd *input = copy_bind(&sort, "SORTIN", base);
    input->key.length = 0;
    copy_bind(&sort, "SORTOUT", input)->path = path;
    const bool sorted = copy_run(&sort, diag);
    *repeats = sort.result.counts.summed;
    return sorted;
}

bool index_read(struct arena *arena, const struct options *options, const struct sphere *sphere,
                struct dd *dd, struct diag *diag)
{
    const struct association *index = sphere->index;
    dd->path = sphere->base;
    if (!label_complete(arena, dd, diag))
        return false;
    if (!index)
        return true;
    if (!sphere->named->is_path) {
        diag_fail(diag, SST002A, "reading the alternate index %s itself is not supported", index->name);
        return diag_advise(diag, "Define a path over it, and read that.");
    }
    if (!index->built) {
        diag_fail(diag, SST311A, "%s cannot be read, as its index %s is empty", sphere->named->name,
                  index->name);
        return diag_advise(diag, "Run BLDINDEX first.");
    }
    const struct dd base = *dd;
    uint64_t repeats;
    dd->key = (struct record_key){ 0 };
    if (!(dd->path = copy_scratch(arena, options, sphere->named->name, diag)) ||
        !index_sort(arena, options, &base, index, dd->path, &repeats, diag))
        return false;
    if (repeats == 0)
        return true;
    diag_fail(diag, SST002A,
              "%" PRIu64
              " records repeat a key of the unique index %s, and leaving them out is not supported",
              repeats, index->name);
    return diag_advise(diag, "Remove them from the base cluster, or ALTER the index to NONUNIQUEKEY.");
}
