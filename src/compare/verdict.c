/* verdict.c - the answer comes first, in a line that stands alone; then the evidence for it. */
#include "config.h"

#include "compare/verdict.h"

#include <stdio.h>

#include "base/utf8.h"
#include "base/visible.h"
#include "check/phrases.h"
#include "compare/advice.h"
#include "compare/shown.h"
#include "show/screen.h"

#define LINE_WIDTH ((size_t)79)
#define NAME_WIDTH ((size_t)20) /* a longer name gets a line of its own */
#define SHOWN_PARTS 6           /* of one record */
#define CONTEXT_BYTES 10        /* on each side of a change within a stretch */
#define NEAR_BYTES 4
#define SHOWN_RANGES 8

struct verdict_page {
    const struct findings *findings;
    const struct terms *terms;
    struct arena *arena;
    bool coloured;
};

static const struct {
    const char *word, *colour;
} likenesses[] = {
    [LIKENESS_SAME / 4] = { "SAME", "\033[1;32m" },
    [LIKENESS_EQUIVALENT / 4] = { "EQUIVALENT", "\033[1;33m" },
    [LIKENESS_DIFFERENT / 4] = { "DIFFERENT", "\033[1;31m" },
};

/* Prints TEXT from COLUMN on, and breaks it at blanks into lines that start at INDENT.  Gives the column that
 * it ends in. */
static size_t print_wrapped(size_t column, size_t indent, const char *text)
{
    for (bool first = true; *text; first = false) {
        const size_t size = strcspn(text, " "), width = utf8_length(text) - utf8_length(text + size);
        const bool breaks = !first && column + 1 + width > LINE_WIDTH;
        printf("%s%*s%.*s", breaks ? "\n" : "", breaks ? (int)indent : !first, "", (int)size, text);
        column = (breaks ? indent : column + !first) + width;
        text += size + (text[size] == ' ');
    }
    return column;
}

static void print_paragraph(size_t column, size_t indent, const char *text)
{
    print_wrapped(column, indent, text);
    putchar('\n');
}

static void print_heading(const struct verdict_page *page, const char *text)
{
    printf(page->coloured ? "\n\033[1m%s\033[0m\n" : "\n%s\n", text);
}

static void print_padded(const char *text, size_t width)
{
    printf("%s%*s", text, (int)size_less(width, utf8_length(text)), "");
}

static const char *records_phrase(const struct verdict_page *page, uint64_t count)
{
    return arena_format(page->arena, "%s record%s", grouped(count).text, count == 1 ? "" : "s");
}

/* As in "A, B and C". */
static const char *enumerate(struct arena *arena, struct texts parts)
{
    const char *text = "";
    for (size_t i = 0; i < parts.count; i++)
        text = arena_format(arena, "%s%s%s", text,
                            i == 0                 ? ""
                            : i + 1 == parts.count ? " and "
                                                   : ", ",
                            parts.items[i]);
    return visible(arena, text);
}

static const char *summary(const struct verdict_page *page)
{
    const struct findings *findings = page->findings;
    const uint64_t counts[] = { findings->changed, findings->only[SIDE_OLD], findings->only[SIDE_NEW] };
    static const char *const fates[] = { "changed", "only in OLD", "only in NEW" };
    struct texts parts = { NULL, 0 };
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        const struct grouped number = grouped(counts[i]);
        const char *count = parts.count ? number.text : records_phrase(page, counts[i]);
        if (counts[i] > 0)
            *LIST_ADD(page->arena, parts) = arena_format(page->arena, "%s %s", count, fates[i]);
    }
    if (parts.count > 0)
        return enumerate(page->arena, parts);
    static const char *const orders[] = { [ORDER_SAME] = "in the same order",
                                          [ORDER_TIES] = "with ties in another order",
                                          [ORDER_OTHER] = "in another order" };
    if (findings->equal == 0)
        return "both files are empty";
    return arena_format(page->arena, "the same %s, %s%s", records_phrase(page, findings->equal),
                        orders[findings->order.kind],
                        findings->respelled ? ", and with signs spelled otherwise" : "");
}

static const char *describe_file(const struct verdict_page *page, const struct compared_side *side)
{
    const struct task_plan *task = side->task;
    const struct dataset *first = task->inputs.items;
    const char *charset = first->dd->encoding ? first->dd->encoding : side->setup->charset_name;
    const char *form =
        task->read.text ? "lines" : arena_format(page->arena, "%s %zu", task->recfm.text, task->read.lrecl);
    const char *more =
        task->inputs.count > 1 ? arena_format(page->arena, " and %zu more", task->inputs.count - 1) : "";
    return visible(page->arena, arena_format(page->arena, "%s%s (%s%s%s)", first->dd->path, more, form,
                                             charset ? ", " : "", charset ? charset : ""));
}

static void print_count(const struct verdict_page *page, const char *label, uint64_t count,
                        const char *remark)
{
    const uint64_t *records = page->findings->records;
    const size_t width = strlen(grouped(records[records[SIDE_NEW] > records[SIDE_OLD]]).text);
    const int column = printf("  %-12s %*s%s", label, (int)width, grouped(count).text, *remark ? "  " : "");
    print_paragraph((size_t)column, (size_t)column, remark);
}

static void print_fact(const char *label, const char *text)
{
    const int column = printf("  %-12s ", label);
    print_paragraph((size_t)column, (size_t)column, text);
}

static const char *describe_order(const struct verdict_page *page)
{
    const struct order_verdict *order = &page->findings->order;
    if (order->kind != ORDER_OTHER)
        return order->kind == ORDER_SAME ? "the same" : "differs only among equal keys";
    return arena_format(page->arena, "differs: record %s of OLD is record %s of NEW",
                        grouped(order->moved[SIDE_OLD]).text, grouped(order->moved[SIDE_NEW]).text);
}

static void print_counts(const struct verdict_page *page)
{
    const struct findings *findings = page->findings;
    const struct terms *terms = page->terms;
    struct texts keys = { NULL, 0 };
    for (size_t i = 0; i < terms->keys.count; i++)
        *LIST_ADD(page->arena, keys) = terms->keys.items[i].name;
    putchar('\n');
    for (size_t side = 0; side < SIDES; side++)
        print_count(page, terms->sides[side].name, findings->records[side],
                    describe_file(page, &terms->sides[side]));
    if (findings_likeness(findings) != LIKENESS_SAME) {
        print_count(page, "Equal", findings->equal,
                    findings->respelled ? arena_format(page->arena, "%s with a sign spelled otherwise",
                                                       grouped(findings->respelled).text)
                                        : "");
        print_count(page, "Changed", findings->changed, "");
        print_count(page, "Only in OLD", findings->only[SIDE_OLD], "");
        print_count(page, "Only in NEW", findings->only[SIDE_NEW], "");
        print_fact("Order", describe_order(page));
    }
    if (keys.count > 0)
        print_fact("Key", enumerate(page->arena, keys));
    if (terms->request->ignored.count > 0)
        print_fact("Ignored", enumerate(page->arena, terms->request->ignored));
}

/* Lists the changed bytes that no field describes. */
static void print_changed_bytes(const struct verdict_page *page)
{
    const bool *changed = page->findings->changed_bytes;
    struct texts ranges = { NULL, 0 };
    size_t count = 0;
    for (size_t at = 0, end; at < page->terms->longest; at = end + 1) {
        for (end = at; end < page->terms->longest && changed[end];)
            end++;
        if (end > at && ++count <= SHOWN_RANGES)
            *LIST_ADD(page->arena, ranges) =
                phrase_columns(page->arena, page->terms->sides[SIDE_OLD].prefix + at, end - at);
    }
    if (count > SHOWN_RANGES)
        *LIST_ADD(page->arena, ranges) = "more";
    if (count > 0)
        print_fact("Changes at", enumerate(page->arena, ranges));
}

static void print_fields(const struct verdict_page *page)
{
    const struct findings *findings = page->findings;
    const struct texts names = page->terms->tallied;
    size_t width = strlen("Only in OLD ");
    for (size_t i = 0; i < names.count; i++)
        width = findings->tallies[i].records ? size_max(width, utf8_length(names.items[i])) : width;
    print_heading(page, "Changed records, by field");
    for (size_t i = 0; i < names.count; i++) {
        if (findings->tallies[i].records == 0)
            continue;
        fputs("  ", stdout);
        print_padded(visible(page->arena, names.items[i]), size_min(width, LINE_WIDTH - 20));
        printf(" %*s\n", (int)strlen(grouped(findings->changed).text),
               grouped(findings->tallies[i].records).text);
    }
}

static bool is_plain(const struct record_change *change, size_t at)
{
    for (size_t side = 0; side < SIDES; side++)
        if (at < change->data[side].length &&
            !shown_is_plain(&change->terms->sides[side], change->data[side], at))
            return false;
    return true;
}

/* The text around a run, which lets a reader find the place.  Next to binary data there is none, and the run
 * is more likely to be binary too. */
static bool find_context(const struct record_change *change, struct changed_part part,
                         struct byte_range *range)
{
    const size_t run_end = part.extent.offset + part.extent.length;
    const size_t least = size_max(part.item->field.offset, size_less(part.extent.offset, CONTEXT_BYTES)),
                 most = size_min(field_end(&part.item->field), run_end + CONTEXT_BYTES);
    size_t first = part.extent.offset, end = run_end;
    while (first > least && is_plain(change, first - 1))
        first--;
    while (end < most && is_plain(change, end))
        end++;
    const bool is_text = change->terms->sides[SIDE_OLD].task->read.text ||
                         ((first == least || part.extent.offset - first > NEAR_BYTES) &&
                          (end == most || end - run_end > NEAR_BYTES));
    *range = is_text ? (struct byte_range){ first, end - first } : part.extent;
    return is_text;
}

static const char *part_name(const struct verdict_page *page, struct changed_part part)
{
    const size_t offset = page->terms->sides[SIDE_OLD].prefix + part.extent.offset;
    return part.item->is_stretch ? phrase_bytes(page->arena, offset, part.extent.length)
                                 : visible(page->arena, part.item->name);
}

static void show_values(const struct record_change *change, struct changed_part part, size_t width,
                        const char *values[SIDES])
{
    const struct compared_side *sides = change->terms->sides;
    struct byte_range range = compared_field_range(part.item);
    const bool as_they_read = !part.item->is_stretch || find_context(change, part, &range);
    for (size_t side = 0; as_they_read && side < SIDES; side++)
        values[side] =
            part.item->is_stretch
                ? shown_text(&sides[side], change->data[side], range, part.extent.offset, width)
                : shown_field(&sides[side], part.item, change->data[side], part.extent.offset, width);
    if (as_they_read && strcmp(values[SIDE_OLD], values[SIDE_NEW]) != 0)
        return;
    for (size_t side = 0; side < SIDES; side++)
        values[side] = shown_hex(&sides[side], change->data[side], range, part.extent.offset, width);
}

/* Numbers are aligned on the right, and so at their decimal points. */
static void print_part(const struct verdict_page *page, const struct record_change *change,
                       struct changed_part part, size_t name_width)
{
    const char *name = part_name(page, part), *values[SIDES];
    show_values(change, part, LINE_WIDTH - name_width - strlen("      OLD  "), values);
    const bool numbers = !strchr(values[SIDE_OLD], '\'') && !strchr(values[SIDE_NEW], '\'');
    if (utf8_length(name) > name_width) {
        printf("    %s\n", name);
        name = "";
    }
    for (size_t side = 0; side < SIDES; side++, name = "") {
        fputs("    ", stdout);
        print_padded(name, name_width);
        printf("  %s  %*s\n", page->terms->sides[side].name,
               numbers ? (int)size_max(strlen(values[SIDE_OLD]), strlen(values[SIDE_NEW])) : 0, values[side]);
    }
}

/* Of the parts that are shown of one changed record, the longest name that is not too long. */
static size_t widest_name(const struct verdict_page *page, const struct difference *difference)
{
    const struct record_change change = change_make(page->findings->imagers, difference->records);
    size_t widest = 0, shown = 0;
    for (struct changed_part part = { NULL }; shown++ < SHOWN_PARTS && change_next_part(&change, &part);) {
        const size_t width = utf8_length(part_name(page, part));
        widest = width <= NAME_WIDTH ? size_max(widest, width) : widest;
    }
    return widest;
}

static void print_change(const struct verdict_page *page, const struct difference *difference,
                         size_t name_width)
{
    const struct record_change change = change_make(page->findings->imagers, difference->records);
    size_t count = 0;
    for (struct changed_part part = { NULL }; change_next_part(&change, &part);)
        if (++count <= SHOWN_PARTS)
            print_part(page, &change, part, name_width);
    if (count > SHOWN_PARTS)
        printf("    and %zu more\n", count - SHOWN_PARTS);
}

static void print_difference(const struct verdict_page *page, const struct difference *difference,
                             size_t name_width)
{
    struct arena *arena = page->arena;
    const struct record *records = difference->records;
    const enum side_name name = records[SIDE_OLD].data ? SIDE_OLD : SIDE_NEW;
    const struct compared_side *side = &page->terms->sides[name];
    const struct span data = side_data(side, records[name]);
    const bool is_single = !records[!name].data;
    const char *line = arena_format(arena, "Record %s", grouped(record_origin(records[name])).text);
    if (difference->twin)
        line = arena_format(arena, "%s of %s, a copy of its record %s, has no match in %s", line, side->name,
                            grouped(difference->twin).text, page->terms->sides[!name].name);
    else if (is_single)
        line = arena_format(arena, "%s of %s has no match in %s", line, side->name,
                            page->terms->sides[!name].name);
    else if (record_origin(records[SIDE_NEW]) != record_origin(records[SIDE_OLD]))
        line =
            arena_format(arena, "%s of OLD, %s of NEW", line, grouped(record_origin(records[SIDE_NEW])).text);
    size_t column = print_wrapped((size_t)printf("  "), 4, line);
    for (const struct compared_field *key = page->terms->keys.items; key < LIST_END(page->terms->keys);
         key++) {
        const char *text = arena_format(arena, "%s %s", key->is_unnamed ? "key" : visible(arena, key->name),
                                        shown_field(side, key, data, 0, LINE_WIDTH / 2));
        const bool breaks = column + strlen(", ,") + utf8_length(text) > LINE_WIDTH;
        printf(breaks ? ",\n      %s" : ", %s", text);
        column = (breaks ? 6 : column + 2) + utf8_length(text);
    }
    putchar('\n');
    if (!is_single)
        print_change(page, difference, name_width);
    else
        printf("    %s\n", shown_record(side, records[name], LINE_WIDTH - 4));
}

static void print_differences(const struct verdict_page *page)
{
    const struct findings *findings = page->findings;
    const uint64_t all = findings->changed + findings->only[SIDE_OLD] + findings->only[SIDE_NEW];
    size_t name_width = 0;
    for (const struct difference *difference = findings->listed;
         difference < findings->listed + findings->listed_count; difference++)
        if (difference->records[SIDE_OLD].data && difference->records[SIDE_NEW].data)
            name_width = size_max(name_width, widest_name(page, difference));
    print_heading(page, all == findings->listed_count
                            ? all == 1 ? "The difference" : "The differences"
                            : arena_format(page->arena, "The first %zu of %s differences",
                                           findings->listed_count, grouped(all).text));
    for (size_t i = 0; i < findings->listed_count; i++)
        print_difference(page, &findings->listed[i], name_width);
}

void verdict_print(const struct findings *findings, bool coloured)
{
    const struct verdict_page page = {
        .findings = findings, .terms = findings->terms, .arena = findings->terms->arena, .coloured = coloured
    };
    const size_t likeness = findings_likeness(findings) / 4,
                 indent = strlen(likenesses[likeness].word) + strlen(": ");
    printf("%s%s%s: ", coloured ? likenesses[likeness].colour : "", likenesses[likeness].word,
           coloured ? "\033[0m" : "");
    print_paragraph(indent, indent, arena_format(page.arena, "%s.", summary(&page)));
    print_counts(&page);
    print_changed_bytes(&page);
    if (findings->changed > 0 && page.terms->has_layout)
        print_fields(&page);
    if (findings->listed_count > 0)
        print_differences(&page);
    const struct likely_causes causes = advice_for_findings(findings);
    if (causes.count > 0)
        print_heading(&page, causes.count == 1 ? "Likely cause" : "Likely causes");
    for (size_t i = 0; i < causes.count; i++)
        print_paragraph((size_t)printf(causes.count == 1 ? "  " : "  - "), causes.count == 1 ? 2 : 4,
                        visible(page.arena, causes.items[i].text));
}
