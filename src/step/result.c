/* result.c - copies what a step did into the log's arena, since the step's own ends with it. */
#include "config.h"

#include "step/parts.h"

#include <inttypes.h>

static struct file_result *add_file(const struct step *step, struct file_results *files,
                                    const struct control_totals *totals, uint64_t bytes)
{
    struct arena *arena = step->log->arena;
    const struct dataset *dataset = totals->dataset;
    struct file_result *file = LIST_ADD(arena, *files);
    *file = (struct file_result){ .dd = arena_format(arena, "%s", dataset->dd->name),
                                  .path = arena_format(arena, "%s", dataset->dd->path),
                                  .binding = dataset->dd,
                                  .recfm = dataset->recfm,
                                  .lrecl = dataset->format.open ? 0 : dataset->format.lrecl,
                                  .records = totals->records,
                                  .bytes = bytes,
                                  .hash = totals->hash };
    for (size_t i = 0; i < totals->fields.count && !diag_failed(&step->diag); i++) {
        const struct amount amount = *LIST_ADD(arena, file->amounts) =
            (struct amount){ arena_format(arena, "%s", totals->fields.items[i].name),
                             totals->amounts[i].total };
        const uint64_t missed = totals->records - totals->heading - totals->amounts[i].count;
        if (!step->plan->request.unlisted_counts)
            log_message(step->log, SST200I, "%-8s : TOTAL %s = %s", file->dd, amount.name,
                        number_text(amount.total).text);
        if (missed > 0)
            log_message(step->log, SST103W,
                        "%s: %s leaves out %" PRIu64 " records in which it is not a number", file->dd,
                        amount.name, missed);
    }
    return file;
}

void result_add_files(const struct step *step, struct step_result *result)
{
    for (size_t i = 0; i < step->inputs.count; i++)
        add_file(step, &result->inputs, &step->inputs.totals[i], step->inputs.files[i].size)->line_end =
            step->inputs.files[i].line_end;
    if (step->inputs.joined)
        add_file(step, &result->inputs, step->inputs.joined, 0);
    for (size_t i = 0; i < step->writer_count; i++) {
        const struct writer *writer = &step->writers[i];
        struct file_result *file = add_file(step, &result->outputs, &writer->totals, writer_size(writer));
        file->old_bytes = output_old_contents(writer->output).size;
        file->direct = output_is_direct(writer->output);
        if (writer->digest)
            file->digest = digest_value(writer->digest);
    }
}

static void add_work(struct step_result *result, const struct task *task)
{
    const struct sorter_totals totals = task_sorter_totals(task);
    result->runs += totals.runs;
    result->merge_passes = size_max(result->merge_passes, totals.merge_passes);
    for (size_t file = 0; task->subtasks && file < JOIN_FILES; file++)
        add_work(result, &task->subtasks[file]);
}

void result_add_resources(const struct step *step, struct step_result *result)
{
    struct arena *arena = step->log->arena;
    result->memory = step_memory(step);
    result->threads = pool_size(step->worker->pool);
    result->fewer_threads = step->fewer_threads;
    add_work(result, &step->task);
    for (const struct work_directory *used = step->space.directories;
         used < step->space.directories + step->space.count; used++)
        *LIST_ADD(arena, result->work_directories) =
            (struct work_directory){ NULL, arena_format(arena, "%s", used->path), used->bytes };
}
