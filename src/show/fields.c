/* fields.c - a page is read twice: once to measure its values, and once to print them. */
#include "config.h"

#include "show/fields.h"

#include "base/utf8.h"
#include "base/visible.h"

#define GAP ((size_t)2)
#define NUMBER_HEADING "Record"
#define POSITION_COLUMNS 5
#define WIDEST_BESIDE_HEX 20 /* a longer value has its hex on the next line */

struct shown_column {
    const struct layout_step *step; /* NULL if no record of the page has the field */
    size_t values, width;           /* the widest value, and that with the heading */
};

struct field_printer {
    const struct show_screen *screen;
    const struct layout *layout;
    struct layout_step *rest; /* a last field, for what a record holds past the copybook's end */
    struct shown_column *columns;
    size_t column_count, number_width, name_width, value_width;
    char *value, *text; /* as it is, and as it is shown */
};

struct field_printer *field_printer_create(struct arena *arena, const struct show_screen *screen,
                                           const struct layout *layout)
{
    static const struct cobol_entry text = { .type = COBOL_TEXT, .field.length = MAX_RECORD_LENGTH };
    const struct layout_step rest = {
        .item = &text, .length = MAX_RECORD_LENGTH, .name = "(rest)", .column = layout->columns
    };
    size_t room = value_room(&text);
    for (const struct layout_step *step = layout->steps.items; step < LIST_END(layout->steps); step++)
        room = size_max(room, step->action == STEP_FIELD ? value_room(step->item) + strlen(step->name) : 0);
    const struct field_printer printer = { .screen = screen,
                                           .layout = layout,
                                           .rest = arena_copy(arena, &rest, sizeof rest),
                                           .columns =
                                               NEW_ARRAY(arena, struct shown_column, layout->columns + 1),
                                           .column_count = layout->columns + 1,
                                           .value = arena_alloc(arena, room + 1),
                                           .text = arena_alloc(arena, room + 1) };
    return arena_copy(arena, &printer, sizeof printer);
}

/* The field after LAST, which is NULL at the start of the walk. */
static const struct layout_step *next_field(const struct field_printer *printer, struct layout_walk *walk,
                                            const struct layout_step *last)
{
    const struct layout_step *step = last == printer->rest ? NULL : layout_next(walk);
    if (step || last == printer->rest)
        return step;
    const struct span rest = layout_rest(walk);
    printer->rest->offset = (size_t)(rest.data - walk->record.data) + walk->moved;
    return rest.length > 0 ? printer->rest : NULL;
}

/* Puts the field in the printer's text, and gives its ink. */
static enum ink spell(const struct field_printer *printer, const struct layout_step *step, struct span bytes)
{
    char *end = bytes.length > 0 ? value_text(printer->layout->reader, step->item, bytes, printer->value)
                                 : printer->value;
    char *to = printer->text;
    if (!end) {
        *value_hex(bytes, stpcpy(to, "!")) = 0;
        return INK_BAD;
    }
    *end = 0;
    for (const char *at = printer->value; at < end;)
        to = utf8_put(to, visible_sign(utf8_next(&at)));
    *to = 0;
    return step->item->type >= COBOL_ZONED ? INK_NUMBER : INK_PLAIN;
}

static size_t measure(struct field_printer *printer, const struct show_page *page, struct diag *diag)
{
    size_t bad = 0;
    memset(printer->columns, 0, printer->column_count * sizeof *printer->columns);
    printer->number_width =
        size_max(strlen(NUMBER_HEADING), strlen(grouped(page_number(page, page->count - 1)).text));
    printer->name_width = printer->value_width = 0;
    for (size_t i = 0; i < page->count; i++) {
        struct layout_walk walk;
        layout_start(&walk, printer->layout, page->records[i], diag);
        for (const struct layout_step *step = NULL; (step = next_field(printer, &walk, step));) {
            struct shown_column *column = &printer->columns[step->column];
            bad += spell(printer, step, layout_bytes(&walk, step)) == INK_BAD;
            const size_t width = text_columns(printer->text);
            column->step = step;
            column->values = size_max(column->values, width);
            printer->name_width = size_max(printer->name_width, text_columns(step->name));
            printer->value_width = size_max(printer->value_width, width <= WIDEST_BESIDE_HEX ? width : 0);
        }
    }
    return bad;
}

/* A table. */

/* Where the first line of a heading ends, if that is broken after a hyphen to fit WIDTH. */
static const char *heading_break(const char *name, size_t width)
{
    const char *end = text_fitting(name, width);
    while (*end && end > name && end[-1] != '-')
        end--;
    return end > name || !*name ? end : NULL;
}

/* 0 if it cannot be made to fit. */
static size_t heading_lines(const char *name, size_t width)
{
    size_t lines = 0;
    for (; name && *name; lines++)
        name = heading_break(name, width);
    return name ? lines : 0;
}

/* Whether the table fits with headings of at most so many LINES. */
static bool fit_table(const struct field_printer *printer, size_t lines)
{
    size_t total = printer->number_width;
    for (size_t i = 0; i < printer->column_count && total <= printer->screen->width; i++) {
        struct shown_column *column = &printer->columns[i];
        if (!column->step)
            continue;
        column->width = size_max(column->values, 1);
        for (size_t needed; !(needed = heading_lines(column->step->name, column->width)) || needed > lines;)
            column->width++;
        total += GAP + column->width;
    }
    return total <= printer->screen->width;
}

/* *OWED is the blanks that have been put off, so that no line ends in any.  Numbers go to the right. */
static void put_cell(const struct field_printer *printer, const struct shown_column *column, enum ink ink,
                     size_t *owed)
{
    const size_t spare = column->width - text_columns(printer->text);
    const bool to_right = column->step->item->type >= COBOL_ZONED;
    *owed += GAP + (to_right ? spare : 0);
    if (*printer->text) {
        printf("%*s", (int)*owed, "");
        screen_format(printer->screen, ink, "%s", printer->text);
        *owed = 0;
    }
    *owed += to_right ? 0 : spare;
}

static void put_headings(const struct field_printer *printer, size_t lines)
{
    const struct shown_column *end = printer->columns + printer->column_count;
    for (; lines > 0; lines--, putchar('\n')) {
        size_t owed = lines > 1 ? printer->number_width : 0;
        if (lines == 1)
            screen_format(printer->screen, INK_FAINT, "%*s", (int)printer->number_width, NUMBER_HEADING);
        for (const struct shown_column *column = printer->columns; column < end; column++) {
            if (!column->step)
                continue;
            const char *name = column->step->name;
            size_t left = heading_lines(name, column->width);
            for (; left > lines; left--)
                name = heading_break(name, column->width);
            *(char *)mempcpy(printer->text, name,
                             left < lines ? 0 : (size_t)(heading_break(name, column->width) - name)) = 0;
            put_cell(printer, column, INK_HEADING, &owed);
        }
    }
    screen_repeat(printer->screen, INK_FAINT, '-', printer->number_width);
    for (const struct shown_column *column = printer->columns; column < end; column++)
        if (column->step) {
            printf("%*s", (int)GAP, "");
            screen_repeat(printer->screen, INK_FAINT, '-', column->width);
        }
    putchar('\n');
}

static void put_row(const struct field_printer *printer, struct layout_walk *walk, uint64_t number)
{
    const struct shown_column *column = printer->columns;
    size_t owed = 0;
    screen_format(printer->screen, INK_FAINT, "%*s", (int)printer->number_width, grouped(number).text);
    for (const struct layout_step *step = NULL; (step = next_field(printer, walk, step)); column++) {
        for (; column < printer->columns + step->column; column++)
            owed += column->step ? GAP + column->width : 0;
        put_cell(printer, column, spell(printer, step, layout_bytes(walk, step)), &owed);
    }
    putchar('\n');
}

/* A field to a line. */

/* The printer's text from the column INDENT, where the cursor is, over as many lines as it needs. */
static void put_folded(const struct field_printer *printer, enum ink ink, size_t indent)
{
    const size_t room = size_max(size_less(printer->screen->width, indent), WIDEST_BESIDE_HEX) & ~(size_t)1;
    for (const char *at = printer->text, *end; *at; at = end) {
        end = text_fitting(at, room);
        if (at > printer->text)
            printf("\n%*s", (int)indent, "");
        screen_put(printer->screen, ink, at, (size_t)(end - at));
    }
}

static void put_line(const struct field_printer *printer, const struct layout_walk *walk,
                     const struct layout_step *step)
{
    const struct show_screen *screen = printer->screen;
    const struct span bytes = layout_bytes(walk, step);
    const enum ink ink = spell(printer, step, bytes);
    const bool has_hex = screen->hex && ink != INK_BAD && bytes.length > 0;
    const size_t indent = POSITION_COLUMNS + GAP + printer->name_width + GAP,
                 width = text_columns(printer->text);
    screen_format(screen, INK_FAINT, "%*zu%*s", POSITION_COLUMNS, step->offset - walk->moved + 1, (int)GAP,
                  "");
    screen_format(screen, INK_HEADING, "%s", step->name);
    if (width > 0 || has_hex)
        printf("%*s", (int)(printer->name_width - text_columns(step->name) + GAP), "");
    put_folded(printer, ink, indent);
    if (has_hex) {
        *value_hex(bytes, printer->text) = 0;
        if (width <= printer->value_width &&
            indent + printer->value_width + GAP + strlen(printer->text) <= screen->width)
            printf("%*s", (int)(printer->value_width - width + GAP), "");
        else if (width > 0)
            printf("\n%*s", (int)indent, "");
        put_folded(printer, INK_FAINT, indent);
    }
    putchar('\n');
}

static void put_list(const struct field_printer *printer, struct layout_walk *walk, uint64_t number)
{
    const struct grouped text = grouped(number);
    screen_format(printer->screen, INK_HEADING, NUMBER_HEADING " %s ", text.text);
    screen_repeat(printer->screen, INK_FAINT, '-',
                  size_less(printer->screen->width, strlen(NUMBER_HEADING) + strlen(text.text) + GAP));
    putchar('\n');
    for (const struct layout_step *step = NULL; (step = next_field(printer, walk, step));)
        put_line(printer, walk, step);
}

size_t field_printer_put(struct field_printer *printer, const struct show_page *page, struct diag *diag)
{
    const size_t bad = measure(printer, page, diag), most_lines = printer->screen->hex ? 0 : 3;
    size_t lines = 1;
    while (lines <= most_lines && !fit_table(printer, lines))
        lines++;
    if (lines <= most_lines)
        put_headings(printer, lines);
    for (size_t i = 0; i < page->count; i++) {
        struct layout_walk walk;
        layout_start(&walk, printer->layout, page->records[i], diag);
        if (lines > most_lines && i > 0)
            putchar('\n');
        (lines <= most_lines ? put_row : put_list)(printer, &walk, page_number(page, i));
    }
    return bad;
}
