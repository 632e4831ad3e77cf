/* printer.c - prints a layout: pages with their titles and headings, data lines, and statistics. */
#include "config.h"

#include "icetool/report_layout.h"

#include <stdio.h>

#include "field/statistics.h"

struct printer {
    struct serial serial;
    const struct report_layout *layout;
    struct on_validator *validator;
    struct pick pick;
    struct statistics *overall, *section; /* one for each column; a bad value is not counted */
    uint8_t *break_title;                 /* a whole line */
    bool in_section, ejects;
    uint64_t page, data_lines;
    size_t lines;             /* on this page */
    const struct on *too_big; /* the first field that a value did not fit, or NULL */
};

/* Starts a blank line, and gives the part of it after the indent. */
static uint8_t *new_line(const struct printer *printer)
{
    const struct report_layout *layout = printer->layout;
    uint8_t *line = memset(serial_room(&printer->serial), layout->dialect->charset->blank, layout->lrecl);
    if (layout->has_cc && printer->ejects)
        line[0] = dialect_byte(layout->dialect, '1');
    return line + layout->has_cc + layout->indent;
}

static size_t line_width(const struct report_layout *layout)
{
    return layout->lrecl - layout->has_cc - layout->indent;
}

static bool emit(struct printer *printer, uint64_t origin)
{
    printer->ejects = false;
    printer->lines++;
    return serial_emit(&printer->serial, printer->layout->lrecl, origin);
}

static bool put_line(struct printer *printer, struct span text)
{
    copy_short(new_line(printer), text.data, text.length);
    return emit(printer, 0);
}

static bool put_blank_line(struct printer *printer)
{
    return put_line(printer, (struct span){ NULL, 0 });
}

static size_t centring(const struct report_layout *layout, struct span title)
{
    return given(&layout->settings[REPORT_TLEFT]) ? 0 : (layout->title_width - title.length) / 2;
}

/* Returns where the titles start. */
static size_t build_first_title(const struct printer *printer, uint8_t *line)
{
    const struct report_layout *layout = printer->layout;
    size_t at = 0, title_at = 0;
    for (size_t i = 0; i < layout->title_elements.count; i++, at += layout->title_gap) {
        const struct setting *element = layout->title_elements.items[i];
        if (element == &layout->settings[REPORT_TITLE]) {
            copy_short(line + at + centring(layout, layout->titles[0]), layout->titles[0].data,
                       layout->titles[0].length);
            title_at = at;
            at += layout->title_width;
        } else if (element == &layout->settings[REPORT_PAGE]) {
            char text[16];
            const size_t length =
                (size_t)snprintf(text, sizeof text, "- %u -", (unsigned)(printer->page % 1000000));
            translate(line + at, (const uint8_t *)text, length, layout->dialect->charset->from_latin1);
            at += length;
        } else {
            const struct span text = setting_string(element);
            memcpy(line + at, text.data, text.length);
            at += text.length;
        }
    }
    return title_at;
}

static bool put_titles(struct printer *printer)
{
    const struct report_layout *layout = printer->layout;
    if (layout->title_elements.count == 0 || (printer->page > 1 && given(&layout->settings[REPORT_TFIRST])))
        return true;
    const size_t at = build_first_title(printer, new_line(printer));
    for (size_t i = 1; emit(printer, 0) && put_blank_line(printer); i++) {
        if (i >= layout->title_count)
            return true;
        copy_short(new_line(printer) + at + centring(layout, layout->titles[i]), layout->titles[i].data,
                   layout->titles[i].length);
    }
    return false;
}

static bool has_pages(const struct report_layout *layout)
{
    return layout->title_elements.count > 0 || layout->headings.count > 0 || layout->break_column.on;
}

static bool turn_page(struct printer *printer)
{
    const struct report_layout *layout = printer->layout;
    if (!layout->has_cc && printer->page > 0 && !put_blank_line(printer))
        return false;
    printer->page++;
    printer->lines = 0;
    printer->ejects = true;
    if (!put_titles(printer) ||
        (printer->in_section &&
         !(put_line(printer, (struct span){ printer->break_title, line_width(layout) }) &&
           put_blank_line(printer))))
        return false;
    for (size_t i = 0; i < layout->headings.count; i++)
        if (!put_line(printer, layout->headings.items[i]))
            return false;
    return true;
}

static bool need(struct printer *printer, size_t height)
{
    return !has_pages(printer->layout) ||
           (printer->page > 0 && printer->lines + height <= printer->layout->page_lines) ||
           turn_page(printer);
}

static void put_number(struct printer *printer, const struct column *column, struct number number,
                       uint8_t *out)
{
    if (!column_put_number(column, number, out) && !printer->too_big)
        printer->too_big = column->on;
}

static bool refuse_too_big(const struct on *on, struct diag *diag)
{
    diag_at(diag, on->field.place, ICE644A, "A VALUE OR TOTAL FOR %s EXCEEDS THE DIGITS ALLOWED", on->name);
    return diag_advise(diag, "Allow it more with Udd or Ndd.");
}

/* False if the field holds no number; COUNTER stands for NUM or VALCNT. */
static bool put_value(struct printer *printer, const struct column *column, struct record record,
                      uint64_t counter, uint8_t *out, struct number *value)
{
    const struct on *on = column->on;
    *value = number_from(counter);
    if (on->kind & ON_TEXTS) {
        column_put_text(column, record, out);
        return true;
    }
    if (!(on->kind & ON_COUNTERS) && !on_validator_read(printer->validator, on, record, printer->serial.taken,
                                                        value, serial_diag(&printer->serial))) {
        column_put_asterisks(column, out);
        return false;
    }
    if (on->formatting.divisor)
        *value = number_from(number_value(*value) / on->formatting.divisor);
    put_number(printer, column, *value, out);
    return true;
}

static bool put_data(struct printer *printer, struct record record, uint64_t counter)
{
    const struct report_layout *layout = printer->layout;
    if (!need(printer, 1))
        return false;
    uint8_t *line = new_line(printer);
    for (size_t i = 0; i < layout->columns.count; i++) {
        const struct placed_column *placed = &layout->columns.items[i];
        struct number value;
        if (put_value(printer, &placed->column, record, counter, line + placed->at, &value) &&
            placed->has_statistics)
            statistics_add_number(&printer->section[i], value);
    }
    printer->data_lines++;
    return !diag_failed(serial_diag(&printer->serial)) && emit(printer, record_origin(record));
}

static struct number figure_of(const struct statistics *all, enum figure_kind kind)
{
    const struct number figures[] = { number_from(all->total), statistics_extreme(all->most),
                                      statistics_extreme(all->least), number_from(statistics_average(all)) };
    const bool overflowed = all->overflowed && (kind == FIGURE_TOTAL || kind == FIGURE_AVERAGE);
    return overflowed ? (struct number){ power_of_ten(MAX_DIGITS), false } : figures[kind];
}

static void put_figures(struct printer *printer, enum figure_kind kind, const struct statistics *all,
                        uint64_t count, uint8_t *line)
{
    for (size_t i = 0; i < printer->layout->columns.count; i++) {
        const struct placed_column *placed = &printer->layout->columns.items[i];
        if (placed->has_statistics && all[i].count < count)
            column_put_asterisks(&placed->column, line + placed->at);
        else if (placed->has_statistics)
            put_number(printer, &placed->column, figure_of(&all[i], kind), line + placed->at);
    }
}

/* Whether a string of this LENGTH would run into the first figure. */
static bool crowds(const struct report_layout *layout, size_t length)
{
    for (size_t i = 0; i < layout->columns.count; i++)
        if (layout->columns.items[i].has_statistics)
            return length > layout->columns.items[i].at;
    return false;
}

static bool put_footing(struct printer *printer, const struct footing *footing, const struct statistics *all,
                        uint64_t count)
{
    for (size_t i = 0; i < footing->lines.count; i++) {
        const enum figure_kind kind = (enum figure_kind)(footing->lines.items[i] - footing->slots);
        const struct span text = setting_string(footing->lines.items[i]);
        const bool apart = kind != FIGURE_COUNT && crowds(printer->layout, text.length);
        if (!need(printer, 2 + apart) || !put_blank_line(printer) || (apart && !put_line(printer, text)))
            return false;
        uint8_t *line = new_line(printer);
        copy_short(line, text.data, apart ? 0 : text.length);
        if (kind == FIGURE_COUNT)
            put_number(printer, &footing->count, number_from(count), line + text.length);
        else
            put_figures(printer, kind, all, count, line);
        if (!emit(printer, 0))
            return false;
    }
    return true;
}

static bool begin_section(struct printer *printer, struct record record)
{
    const struct report_layout *layout = printer->layout;
    const struct setting *btitle = &layout->settings[REPORT_BTITLE];
    const struct span text = setting_string(btitle);
    const bool title_first = given(btitle) && coded_before(btitle, &layout->settings[REPORT_BREAK]);
    uint8_t *line = memset(printer->break_title, layout->dialect->charset->blank, line_width(layout));
    struct number value;
    memcpy(line + (title_first ? 0 : layout->break_column.width + 2), text.data, text.length);
    if (!put_value(printer, &layout->break_column, record, 0, line + (title_first ? text.length + 2 : 0),
                   &value))
        return diag_fail(serial_diag(&printer->serial), ICE626A,
                         "LIMIT FOR INVALID VALUES REACHED - a BREAK value must be valid");
    if (!(layout->break_column.on->kind & ON_TEXTS) && !column_holds(&layout->break_column, value))
        return refuse_too_big(layout->break_column.on, serial_diag(&printer->serial));
    printer->in_section = true;
    return turn_page(printer);
}

static bool take_record(struct serial *serial, struct record record)
{
    struct printer *printer = (struct printer *)serial;
    return on_validator_check_length(printer->validator, record, serial_diag(serial)) &&
           (!serial->keyer || serial->in_group > 1 || begin_section(printer, record)) &&
           put_data(printer, record, serial->taken);
}

/* Without BREAK the whole report is one section, which has no statistics lines of its own. */
static bool end_section(struct serial *serial)
{
    struct printer *printer = (struct printer *)serial;
    if (!put_footing(printer, &printer->layout->section, printer->section, serial->in_group))
        return false;
    for (size_t i = 0; i < printer->layout->columns.count; i++) {
        statistics_merge(&printer->overall[i], &printer->section[i]);
        printer->section[i] = (struct statistics){ 0 };
    }
    return true;
}

/* A bad value ends OCCUR, even if its key is not to be printed. */
static bool validate_key(struct printer *printer)
{
    const struct serial *serial = &printer->serial;
    struct number value;
    for (size_t i = 0; i < printer->layout->columns.count; i++) {
        const struct on *on = printer->layout->columns.items[i].column.on;
        if (!(on->kind & (ON_TEXTS | ON_COUNTERS)) &&
            !on_validator_read(printer->validator, on, serial->previous, serial->taken - serial->in_group + 1,
                               &value, serial_diag(serial)))
            return false;
    }
    return true;
}

static bool end_key(struct serial *serial)
{
    struct printer *printer = (struct printer *)serial;
    const bool chosen = pick_admits(printer->pick, serial->in_group);
    return validate_key(printer) && (!chosen || put_data(printer, serial->previous, serial->in_group)) &&
           (!printer->too_big || refuse_too_big(printer->too_big, serial_diag(serial)));
}

static bool finish(struct serial *serial)
{
    struct printer *printer = (struct printer *)serial;
    const bool turns = printer->in_section && printer->layout->overall.lines.count > 0;
    printer->in_section = false;
    return (turns ? turn_page(printer) : need(printer, 0)) &&
           put_footing(printer, &printer->layout->overall, printer->overall, serial->taken);
}

struct serial *printer_create(struct operation *operation, const struct report_layout *layout,
                              const struct pick *picks)
{
    static const struct serial_rules each_record = { .take = take_record,
                                                     .end_group = end_section,
                                                     .finish = finish,
                                                     .summarises = true },
                                     each_key = { .end_group = end_key,
                                                  .finish = finish,
                                                  .summarises = true };
    struct arena *arena = operation->arena;
    struct printer *printer = NEW(arena, struct printer);
    *printer = (struct printer){ .serial = { .rules = picks ? &each_key : &each_record },
                                 .layout = layout,
                                 .validator = operation->validator,
                                 .pick = picks ? *picks : (struct pick){ 0 },
                                 .overall = NEW_ARRAY(arena, struct statistics, layout->columns.count),
                                 .section = NEW_ARRAY(arena, struct statistics, layout->columns.count),
                                 .break_title = arena_alloc(arena, layout->lrecl) };
    return &printer->serial;
}

void printer_conclude(struct operation *operation)
{
    const struct printer *printer = (const struct printer *)operation->after_sort;
    if (printer->too_big) {
        struct diag diag;
        refuse_too_big(printer->too_big, &diag);
        log_diag(&operation->messages, &diag);
        operation->return_code = 12;
    }
    operation_say_printed(operation);
    operation_say_count(operation, printer->serial.taken);
    if (operation->kind == &occur_operator)
        operation_say_chosen(operation, printer->data_lines);
}
