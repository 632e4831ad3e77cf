/* screen.c - colours, and the widths of characters. */
#include "config.h"

#include "show/screen.h"

#include <stdarg.h>
#include <wchar.h>

#include "base/utf8.h"
#include "field/number.h"

static void take_ink(const struct show_screen *screen, enum ink ink)
{
    static const char *const codes[] = {
        [INK_PLAIN] = "0", [INK_HEADING] = "1", [INK_FAINT] = "2", [INK_NUMBER] = "36", [INK_BAD] = "1;31"
    };
    if (screen->colour)
        printf("\033[%sm", codes[ink]);
}

void screen_format(const struct show_screen *screen, enum ink ink, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    take_ink(screen, ink);
    vprintf(format, arguments);
    take_ink(screen, INK_PLAIN);
    va_end(arguments);
}

void screen_put(const struct show_screen *screen, enum ink ink, const char *text, size_t length)
{
    screen_format(screen, ink, "%.*s", (int)length, text);
}

void screen_repeat(const struct show_screen *screen, enum ink ink, char character, size_t count)
{
    take_ink(screen, ink);
    while (count-- > 0)
        putchar(character);
    take_ink(screen, INK_PLAIN);
}

size_t character_columns(uint32_t code)
{
    const int columns = wcwidth((wchar_t)code);
    return columns < 0 ? 1 : (size_t)columns;
}

size_t text_columns(const char *text)
{
    size_t columns = 0;
    while (*text)
        columns += character_columns(utf8_next(&text));
    return columns;
}

const char *text_fitting(const char *text, size_t columns)
{
    for (const char *next = text; *text; text = next) {
        const size_t taken = character_columns(utf8_next(&next));
        if (taken > columns)
            break;
        columns -= taken;
    }
    return text;
}

struct grouped grouped_digits(const char *digits, size_t count)
{
    struct grouped out = { "" };
    char *to = out.text;
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && (count - i) % 3 == 0)
            *to++ = ',';
        *to++ = digits[i];
    }
    return out;
}

struct grouped grouped(uint64_t number)
{
    const struct number_text digits = number_text(number);
    return grouped_digits(digits.text, strlen(digits.text));
}
