/* ranges.c - finds the key ranges, with a subplan that sorts a sample by the partitioning's key.
 *
 * One operator before the sort picks the sample and weighs it.  Another, after the sort, meets the keys in
 * order.  It gives each to the current part, unless that would take the part further from its fair share. */
#include "config.h"

#include "batch/subplan.h"

#include <inttypes.h>
#include <xxhash.h>

#include "operator/partitioner.h"
#include "operator/serial.h"

/* Over two million records of 100 bytes: chance then moves the size of one part in eight by 0.2%. */
#define SAMPLE_BYTES (256 * MIB)
/* A part that has this much of the mean is worth a warning. */
#define HEAVY_PART 1.1

struct sampler {
    struct serial serial;
    const struct partitioning *partitioning;
    const struct dialect *dialect;
    uint64_t rate; /* it keeps one record in so many */
    double weight;
};

struct part_share {
    uint64_t records;
    double weight, heaviest_weight; /* of all its keys, and of the heaviest that has several records */
    struct key_text low, high, heaviest;
};

struct balancer {
    struct serial serial;
    const struct sampler *sampler;
    size_t parts, part;
    struct part_share *shares;
    struct partition partition;
    uint8_t *cuts, *key;
    double weight, dealt; /* of the key in hand, and of the parts before the current one */
    struct record last;   /* of the current part */
    uint8_t *last_data;
};

/* Picks records by a hash of their numbers, since every nth record might keep step with a pattern in the
 * data. */
static bool sample(struct serial *serial, struct record record)
{
    struct sampler *sampler = (struct sampler *)serial;
    if (XXH3_64bits(&serial->taken, sizeof serial->taken) % sampler->rate != 0)
        return serial_pass(serial, record, FATE_DISCARDED);
    sampler->weight += partitioning_weight(sampler->partitioning, sampler->dialect, record);
    return serial_pass(serial, record, FATE_KEPT);
}

static bool weigh(struct serial *serial, struct record record)
{
    struct balancer *balancer = (struct balancer *)serial;
    balancer->weight +=
        partitioning_weight(balancer->sampler->partitioning, balancer->sampler->dialect, record);
    return true;
}

static struct key_text key_text(const struct balancer *balancer, struct record record)
{
    return partitioning_key_text(balancer->sampler->partitioning, balancer->sampler->dialect, record);
}

static bool close_part(struct serial *serial)
{
    struct balancer *balancer = (struct balancer *)serial;
    struct part_share *share = &balancer->shares[balancer->part];
    if (share->records > 0)
        share->high = key_text(balancer, balancer->last);
    balancer->dealt += share->weight;
    return true;
}

/* The part for the key in hand.  If that is a new one, the key becomes its cut. */
static size_t choose_part(struct balancer *balancer)
{
    struct serial *serial = &balancer->serial;
    const struct keyer *keyer = serial->keyer;
    const struct part_share *share = &balancer->shares[balancer->part];
    const size_t left = balancer->parts - balancer->part;
    const bool hashes = balancer->sampler->partitioning->hashes;
    if (!hashes && (share->records == 0 || left == 1 ||
                    share->weight + balancer->weight / 2 <=
                        (balancer->sampler->weight - balancer->dealt) / (double)left))
        return balancer->part;
    uint8_t *key = hashes ? balancer->key : balancer->cuts + balancer->partition.count++ * keyer->length;
    keyer_encode(keyer, &serial->previous, 1, key, serial_diag(serial));
    return partition_find(&balancer->partition, key);
}

static bool deal(struct serial *serial)
{
    struct balancer *balancer = (struct balancer *)serial;
    const size_t part = choose_part(balancer);
    struct part_share *share = &balancer->shares[part];
    if (part != balancer->part)
        close_part(serial);
    if (share->records == 0)
        share->low = key_text(balancer, serial->previous);
    if (serial->in_group > 1 && balancer->weight > share->heaviest_weight) {
        share->heaviest_weight = balancer->weight;
        share->heaviest = key_text(balancer, serial->previous);
    }
    share->records += serial->in_group;
    share->weight += balancer->weight;
    balancer->part = part;
    balancer->weight = 0;
    balancer->last = serial->previous;
    balancer->last.data = memcpy(balancer->last_data, serial->previous.data, record_length(serial->previous));
    return true;
}

/* The ranges of hashes do not depend on the data, so a key gets the same part in every batch of as many
 * parts. */
static uint64_t lowest_hash(size_t part, size_t parts)
{
    return (uint64_t)(((uint128)part << 64) / parts);
}

static struct balancer balancer_make(const struct batch_job *job, const struct sampler *sampler)
{
    static const struct serial_rules rules = {
        .take = weigh, .end_group = deal, .finish = close_part, .summarises = true
    };
    const struct keyer *keyer = job->partitioning.keyer;
    const size_t parts = job->table.parts;
    uint8_t *cuts = arena_alloc(job->arena, parts * keyer->length);
    for (size_t i = 1; job->partitioning.hashes && i < parts; i++)
        store_be(cuts + (i - 1) * keyer->length, HASH_LENGTH, lowest_hash(i, parts));
    return (struct balancer){ { .rules = &rules, .keyer = keyer },
                              sampler,
                              parts,
                              .shares = NEW_ARRAY(job->arena, struct part_share, parts),
                              .partition = { keyer, cuts, job->partitioning.hashes ? parts - 1 : 0 },
                              .cuts = cuts,
                              .key = arena_alloc(job->arena, keyer->length),
                              .last_data = arena_alloc(job->arena, MAX_RECORD_LENGTH) };
}

static void warn_if_heavy(struct batch_job *job, const struct balancer *balancer, size_t part)
{
    const struct part_share *share = &balancer->shares[part];
    const double total = balancer->sampler->weight, mean = total / (double)balancer->parts;
    if (share->weight <= HEAVY_PART * mean || share->heaviest_weight < share->weight - mean)
        return;
    struct diag warning;
    diag_fail(&warning, SST450W,
              "the key %s is too heavy to balance: it has %.1f%% of the %s, and its part %zu has %.1f times "
              "the mean",
              share->heaviest.text, 100 * share->heaviest_weight / total,
              job->partitioning.cost.length > 0 ? "cost" : "records", part + 1, share->weight / mean);
    diag_advise(&warning, "Equal keys stay in one part. Add a further field to --key, or plan fewer parts.");
    log_diag(job->log, &warning);
}

/* Each sampled record stands for SCALE of the input's. */
static void record_ranges(struct batch_job *job, const struct balancer *balancer, double scale)
{
    struct control_table *table = &job->table;
    table->cuts =
        (struct span){ balancer->cuts, balancer->partition.count * job->partitioning.keyer->length };
    table->ranges = NEW_ARRAY(job->arena, struct key_range, table->parts);
    for (size_t i = 0; i < table->parts; i++) {
        const struct part_share *share = &balancer->shares[i];
        struct key_range *range = &table->ranges[i];
        *range = (struct key_range){ share->low.text, share->high.text,
                                     (uint64_t)((double)share->records * scale + 0.5) };
        if (job->partitioning.hashes) {
            range->low = arena_format(job->arena, "%016" PRIx64, lowest_hash(i, table->parts));
            range->high = arena_format(job->arena, "%016" PRIx64, lowest_hash(i + 1, table->parts) - 1);
        }
        warn_if_heavy(job, balancer, i);
    }
}

bool survey_keys(struct subplan *subplan, uint64_t bytes)
{
    static const struct serial_rules rules = { .take = sample };
    struct batch_job *job = subplan->job;
    struct sampler sampler = { .serial = { .rules = &rules },
                               .partitioning = &job->partitioning,
                               .dialect = &job->plan.task.dialect,
                               .rate = size_max(divide_up(bytes, SAMPLE_BYTES), 1) };
    struct balancer balancer = balancer_make(job, &sampler);
    subplan->excerpt.takes = 0;
    subplan->excerpt.keyer = job->partitioning.keyer;
    subplan->excerpt.heading = job->table.options.header;
    *LIST_ADD(subplan->arena, subplan->request.before_sort) = serial_plan("sampler", &sampler.serial);
    *LIST_ADD(subplan->arena, subplan->request.after_sort) = serial_plan("balancer", &balancer.serial);
    if (subplan_run(subplan, SEVERITY_WARNING) > 4)
        return false;
    for (size_t i = 0; !job->table.line_end && i < subplan->result.inputs.count; i++)
        job->table.line_end = subplan->result.inputs.items[i].line_end;
    const double read = (double)sampler.serial.taken, kept = (double)sampler.serial.kept;
    record_ranges(job, &balancer,
                  kept > 0 ? read / kept * (double)job->table.bounds[job->table.slices] / (double)bytes : 0);
    return true;
}
