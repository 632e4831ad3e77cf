/* explanation.c - finds a message by its number, and prints its entry of explanations.def. */
#include "config.h"

#include "cli/explanation.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define LABEL_WIDTH 7
#define TEXT_WIDTH 72

static const enum message messages[] = {
#define MESSAGE(id, failure) id,
#include "base/messages.def"
#undef MESSAGE
};

struct explanation {
    const char *cause, *cure;
};

/* As a switch, this does not compile while a message lacks its entry, and it has no pointers that every start
 * of the program would have to relocate. */
#pragma GCC diagnostic error "-Wswitch"
static struct explanation explanation_of(enum message message)
{
    switch (message) {
#define EXPLAIN(id, cause, cure)                                                                             \
    case id:                                                                                                 \
        return (struct explanation){ cause, cure };
#include "cli/explanations.def"
#undef EXPLAIN
    case NO_MESSAGE:
        break;
    }
    return (struct explanation){ "", "" };
}

static void print_paragraph(const char *label, const char *text)
{
    for (; *text; label = "") {
        size_t length = strlen(text);
        if (length > TEXT_WIDTH) {
            const char *blank = memrchr(text, ' ', TEXT_WIDTH + 1);
            length = blank ? (size_t)(blank - text) : TEXT_WIDTH;
        }
        printf("%-*s%.*s\n", LABEL_WIDTH, label, (int)length, text);
        text += length + (text[length] == ' ');
    }
}

static void print(enum message message)
{
    const struct explanation explanation = explanation_of(message);
    const char *id = message_id(message);
    const char severity = id[strlen(id) - 1];
    printf("%s is %s.\n\n", id, severity == 'A' ? "an error" : severity == 'W' ? "a warning" : "information");
    print_paragraph(severity == 'I' ? "Means:" : "Cause:", explanation.cause);
    print_paragraph("Cure:", explanation.cure);
}

bool explanation_is_wanted(const char *word)
{
    return fnmatch("[A-Z][A-Z][A-Z][0-9]*", word, FNM_CASEFOLD) == 0;
}

bool explanation_print(const char *word, struct diag *diag)
{
    const char *other = NULL; /* the same number with another last letter */
    for (size_t i = 0; i < COUNT_OF(messages); i++) {
        const char *id = message_id(messages[i]);
        const size_t stem = strlen(id) - 1;
        if (strncasecmp(word, id, stem) != 0)
            continue;
        if (!word[stem] || strcasecmp(word, id) == 0) {
            print(messages[i]);
            return true;
        }
        other = id;
    }
    diag_fail(diag, SST001A, "%s is not a message that sortstep gives", word);
    return other ? diag_advise(diag, "Did you mean %s?", other)
                 : diag_advise(diag, "sortstep help messages lists the numbers.");
}

void explanation_list(void)
{
    const size_t per_line = (LABEL_WIDTH + TEXT_WIDTH) / sizeof "IDC0001I";
    puts("Usage: sortstep help MESSAGE\n"
         "Says what a message means and what to do, as sortstep-messages(7) does.\n"
         "\n"
         "Messages:");
    for (size_t i = 0; i < COUNT_OF(messages); i++)
        printf(" %8s%s", message_id(messages[i]),
               (i + 1) % per_line && i + 1 < COUNT_OF(messages) ? "" : "\n");
}
