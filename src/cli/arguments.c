/* arguments.c - getopt_long over tables of options. */
#include "config.h"

#include "cli/arguments.h"

#include <assert.h>
#include <ctype.h>
#include <fnmatch.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <wordexp.h>

#include "base/text.h"
#include "base/typo.h"
#include "os/file.h"

#define FIRST_LONG_OPTION 256
#define HELP_COLUMN 26

struct bound_row {
    const struct option_row *row;
    void *member;
    bool of_steps;
};

struct argument_reader {
    struct arguments *arguments;
    LIST(struct bound_row) rows;
    LIST(struct option) longs;
    const char *shorts;
    LIST(char *) words;
};

struct diag *arguments_complaint(struct arguments *arguments)
{
    return diag_failed(&arguments->diag) ? NEW(arguments->arena, struct diag) : &arguments->diag;
}

static void add_rows(struct argument_reader *reader, const struct option_row *table, void *request)
{
    struct arena *arena = reader->arguments->arena;
    char *structure = table == step_options || table == help_options ? reader->arguments : request;
    for (const struct option_row *row = table; row->name; row++) {
        const int takes = !row->value            ? no_argument
                          : row->value[0] == '[' ? optional_argument
                                                 : required_argument;
        *LIST_ADD(arena, reader->longs) =
            (struct option){ row->name, takes, NULL, FIRST_LONG_OPTION + (int)reader->rows.count };
        *LIST_ADD(arena, reader->rows) =
            (struct bound_row){ row, structure + row->offset, table == step_options };
        if (row->letter)
            reader->shorts =
                arena_format(arena, "%s%c%s", reader->shorts, row->letter, row->value ? ":" : "");
    }
}

static void add_word(struct argument_reader *reader, const char *word, size_t length)
{
    *LIST_ADD(reader->arguments->arena, reader->words) = arena_text(reader->arguments->arena, word, length);
}

bool arguments_split(struct arena *arena, const char *text, struct texts *words)
{
    wordexp_t found;
    if (wordexp(text, &found, WRDE_NOCMD) != 0)
        return false;
    for (size_t i = 0; i < found.we_wordc; i++)
        *LIST_ADD(arena, *words) = arena_format(arena, "%s", found.we_wordv[i]);
    wordfree(&found);
    return true;
}

static void add_site_options(struct argument_reader *reader)
{
    const char *text = getenv("SORTSTEP_OPTIONS");
    struct texts words = { NULL, 0 };
    if (text && !arguments_split(reader->arguments->arena, text, &words))
        diag_fail(arguments_complaint(reader->arguments), SST001A,
                  "SORTSTEP_OPTIONS is not a list of words: %s", text);
    for (size_t i = 0; i < words.count; i++)
        add_word(reader, words.items[i], strlen(words.items[i]));
}

/* An option's value may follow it on its line. */
static void add_line(struct argument_reader *reader, const char *line)
{
    const char *end = line + strlen(line), *gap = line + strcspn(line, " \t=");
    while (isblank((unsigned char)end[-1]))
        end--;
    if (*line == '-' && (line[1] == '-' || gap == line + 2) && gap < end && *gap != '=') {
        add_word(reader, line, (size_t)(gap - line));
        line = gap + strspn(gap, " \t");
    }
    add_word(reader, line, (size_t)(end - line));
}

/* An argument a line, read as cards are, so that line ends and a byte order mark do no harm. */
static void add_file(struct argument_reader *reader, const char *path)
{
    struct arena *arena = reader->arguments->arena;
    struct source lines = { .free_form = true };
    struct span text;
    const int error = file_read_whole(arena, path, MAX_SOURCE_SIZE, &text);
    struct diag *diag = arguments_complaint(reader->arguments);
    if (error) {
        diag_fail(diag, SST003A, "cannot read @%s: %s", path, strerror(error));
        diag_advise(diag, "@FILE is a file of arguments. Join a value to its option, as in --name=@%s.",
                    path);
        return;
    }
    source_add(&lines, arena, path, text, diag);
    for (size_t i = 0; i < lines.cards.count; i++) {
        const char *line = lines.cards.items[i]->text + strspn(lines.cards.items[i]->text, " \t");
        if (*line && *line != '#')
            add_line(reader, line);
    }
}

static const char *gap_before_value(const struct option_row *row)
{
    return row->value && row->value[0] != '[' ? " " : "";
}

static bool advise_on(const struct option_row *row, struct diag *diag)
{
    return diag_advise(diag, "--%s%s%s: %s.", row->name, gap_before_value(row), row->value ? row->value : "",
                       row->help);
}

/* FOUND is what getopt_long gives for one of the rows. */
static const struct bound_row *row_found(const struct argument_reader *reader, int found)
{
    const struct bound_row *bound = reader->rows.items;
    assert(bound);
    while (found != bound->row->letter && found != FIRST_LONG_OPTION + (bound - reader->rows.items))
        bound++;
    return bound;
}

static bool store_choice(const struct option_row *row, const char *text, unsigned *member)
{
    const int choice = text && *text ? text_choice(text, row->choices) : -1;
    *member = choice < 0 ? 0 : (unsigned)choice;
    return choice >= 0;
}

static void take_option(const struct argument_reader *reader, const struct bound_row *bound)
{
    const struct option_row *row = bound->row;
    *LIST_ADD(reader->arguments->arena, reader->arguments->given) =
        (struct given_option){ row, optarg, bound->of_steps };
    /* An empty name is what a shell makes of a variable that was never set. */
    const bool lacks_name = optarg && !*optarg && text_choice(row->value, WORDS("FILE", "DIR")) >= 0;
    if (lacks_name || !(row->take ? row->take(reader->arguments, optarg, bound->member)
                                  : store_choice(row, optarg, bound->member))) {
        struct diag *diag = arguments_complaint(reader->arguments);
        diag_fail(diag, SST001A, "--%s cannot be %s", row->name, optarg && *optarg ? optarg : "empty");
        advise_on(row, diag);
    }
}

const char *given_option_word(struct arena *arena, struct given_option option)
{
    return arena_format(arena, option.value ? "--%s=%s" : "--%s", option.row->name, option.value);
}

static bool is_binding(const char *word)
{
    return word[strcspn(word, "=/.,")] == '=';
}

static void take_operand(struct arguments *arguments, const char *word)
{
    if (is_binding(word))
        dds_bind(&arguments->dds, word, arguments_complaint(arguments));
    else
        *LIST_ADD(arguments->arena, arguments->words) = word;
}

/* To getopt_long, an abbreviation that fits several options is as unknown as one that fits none. */
static void refuse_unknown(const struct argument_reader *reader, const char *word, struct diag *diag)
{
    struct arena *arena = reader->arguments->arena;
    struct typo typo = { word, strcspn(word, "=") };
    const char *fitting = NULL;
    for (size_t i = 0; i < reader->rows.count; i++) {
        const char *name = arena_format(arena, "--%s", reader->rows.items[i].row->name);
        typo_offer(&typo, name);
        if (strncmp(name, word, typo.length) == 0)
            fitting = fitting ? arena_format(arena, "%s or %s", fitting, name) : name;
    }
    if (fitting) {
        diag_fail(diag, SST001A, "%.*s could be %s", (int)typo.length, word, fitting);
        return;
    }
    diag_fail(diag, SST001A, "%s is not an option of this command", word);
    diag_advise(diag, "\"sortstep help sort\" lists the options, and likewise for each command.");
    typo_advise(&typo, diag);
}

static void refuse_option(const struct argument_reader *reader, const char *word, bool lacks_value)
{
    struct diag *diag = arguments_complaint(reader->arguments);
    if (!lacks_value && optopt < FIRST_LONG_OPTION) {
        refuse_unknown(reader, word, diag);
        return;
    }
    const struct option_row *row = row_found(reader, optopt)->row;
    diag_fail(diag, SST001A, lacks_value ? "--%s needs a value" : "--%s takes no value", row->name);
    advise_on(row, diag);
}

static void take_all(const struct argument_reader *reader)
{
    struct arguments *arguments = reader->arguments;
    char *const *words = reader->words.items;
    const int count = (int)reader->words.count - 1;
    optind = 0;
    for (int found, at = 1;
         (found = getopt_long(count, words, reader->shorts, reader->longs.items, NULL)) != -1; at = optind) {
        if (found == 1)
            take_operand(arguments, optarg);
        else if (found == '?' || found == ':')
            refuse_option(reader, words[at], found == ':');
        else
            take_option(reader, row_found(reader, found));
    }
    for (int i = optind; i < count; i++)
        *LIST_ADD(arguments->arena, arguments->trailing) = words[i];
}

static void lower_threads(struct arguments *arguments, unsigned most, const char *reason)
{
    if (most < arguments->options.threads) {
        arguments->options.threads = most;
        arguments->threads_reason = reason;
    }
}

/* A user may ask for more threads than the machine has processors, but not for more than a cgroup or an
 * affinity grants. */
static void settle_threads(struct arguments *arguments)
{
    const struct machine_threads granted = arguments->granted_threads;
    arguments->requested_threads = arguments->options.threads;
    if (granted.confined)
        lower_threads(arguments, granted.count, granted.reason);
    lower_threads(arguments, machine_threads_by_stacks(), "the limit on address space");
    if (arguments->max_load)
        lower_threads(arguments, machine_threads_within(arguments->max_load), "--max-load");
}

bool arguments_read(struct arguments *arguments, const struct option_row *const *tables, void *request,
                    char *const *argv)
{
    struct argument_reader reader = { arguments, .shorts = "-:" };
    for (const struct option_row *const *table = tables; *table; table++)
        add_rows(&reader, *table, request);
    *LIST_ADD(arguments->arena, reader.longs) = (struct option){ NULL };

    *LIST_ADD(arguments->arena, reader.words) = argv[0];
    if (*tables == step_options)
        add_site_options(&reader);
    bool trailing = false;
    for (char *const *word = argv + 1; *word; word++) {
        trailing |= strcmp(*word, "--") == 0;
        if (**word == '@' && !trailing && !is_binding(*word)) /* a ddname may start with @ */
            add_file(&reader, *word + 1);
        else
            *LIST_ADD(arguments->arena, reader.words) = *word;
    }
    *LIST_ADD(arguments->arena, reader.words) = NULL;
    take_all(&reader);
    settle_threads(arguments);
    dds_import(&arguments->dds, environ, arguments_complaint(arguments));
    return !diag_failed(&arguments->diag);
}

bool arguments_refuse_words(struct arguments *arguments, size_t first)
{
    if (arguments->words.count <= first && arguments->trailing.count == 0)
        return !diag_failed(&arguments->diag);
    struct diag *diag = arguments_complaint(arguments);
    const char *word =
        arguments->words.count > first ? arguments->words.items[first] : arguments->trailing.items[0];
    const char *odd = typo_in_characters(word, strlen(word));
    diag_fail(diag, SST001A, "%s is not a command, an option or a DD", word);
    if (odd)
        return diag_advise(diag, "%s", odd);
    if (fnmatch("*.jcl", word, FNM_CASEFOLD) == 0)
        return diag_advise(diag, "A job is run by sortstep jcl, and checked by sortstep check.");
    for (size_t i = 0; i < arguments->given.count; i++) {
        const struct given_option option = arguments->given.items[i];
        if (option.row->value && !option.value && strstr(option.row->value, word))
            return diag_advise(diag, "Join it to its option: --%s=%s.", option.row->name, word);
    }
    return diag_advise(diag, "A command comes first. A file is bound as NAME=PATH, as in SORTIN=data.txt or "
                             "SYSIN=step.cards.");
}

void arguments_print_help(const struct option_row *const *tables)
{
    for (; *tables; tables++) {
        for (const struct option_row *row = *tables; row->name; row++) {
            if (row->heading)
                printf("\n%s\n", row->heading);
            int width = row->letter ? printf("  -%c, ", row->letter) : printf("      ");
            width += printf("--%s%s%s", row->name, gap_before_value(row), row->value ? row->value : "");
            printf("%*s%s\n", width < HELP_COLUMN - 1 ? HELP_COLUMN - width : 2, "", row->help);
        }
    }
}
