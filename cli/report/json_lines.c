/* --json: a verdict as one line. Names are bytes, so one that is no UTF-8 is written in base64. */
#include "report/print.h"

#include "base/unicode.h"
#include "judge/judge.h"

#include <inttypes.h>

static void write_escaped(struct output *output, const char *text)
{
    for (size_t plain; *text; text += plain) {
        plain = 0;
        while ((uint8_t)text[plain] >= ' ' && text[plain] != '"' && text[plain] != '\\')
            plain++;
        output_bytes(output, text, plain);
        if (text[plain] != '\0')
            output_format(output, (uint8_t)text[plain] < ' ' ? "\\u%04x" : "\\%c", text[plain]);
        plain += text[plain] != '\0';
    }
}

static void write_base64(struct output *output, const char *text)
{
    enum { GROUP_BYTES = 3 };
    for (size_t size; (size = strnlen(text, GROUP_BYTES)) > 0; text += size) {
        char digits[sizeof "AAAA"];
        output_bytes(output, digits,
                     bytes_to_text((const uint8_t *)text, size, ENCODING_BASE64, digits));
    }
}

static void begin_field(struct output *output, const char *key, const char *suffix)
{
    output_text(output, ",\"");
    output_text(output, key);
    output_text(output, suffix);
    output_text(output, "\":\"");
}

/* A field that is null is left out. */
static void write_field(struct output *output, const char *key, const char *text)
{
    if (!text)
        return;
    const bool is_utf8 = text_is_utf8(text);
    begin_field(output, key, is_utf8 ? "" : "_base64");
    (is_utf8 ? write_escaped : write_base64)(output, text);
    output_text(output, "\"");
}

static void write_value(struct output *output, const char *key, const struct digest *value)
{
    char digits[2 * DIGEST_MAX_BYTES];
    if (!value)
        return;
    begin_field(output, key, "");
    output_bytes(output, digits,
                 bytes_to_text(value->bytes, value->algorithm->size, ENCODING_HEX, digits));
    if (value->parts > 0)
        output_format(output, "-%" PRIu32, value->parts);
    output_text(output, "\"");
}

static void write_reason(struct output *output, struct error cause)
{
    if (!error_is_set(cause))
        return;
    begin_field(output, "reason", "");
    write_escaped(output, cause.reason ? cause.reason : "");
    output_text(output, cause.reason && cause.number != 0 ? ": " : "");
    write_escaped(output, cause.number != 0 ? strerror(cause.number) : "");
    output_text(output, "\"");
}

static void write_suspicions(struct output *output, unsigned suspicions)
{
    if (suspicions == 0)
        return;
    begin_field(output, "note", "");
    for (unsigned bit = 1; bit <= suspicions; bit <<= 1) {
        if (!(suspicions & bit))
            continue;
        output_text(output, suspicions & (bit - 1) ? "; " : "");
        write_escaped(output, suspicion_text((enum suspicion)bit));
    }
    output_text(output, "\"");
}

void print_json(struct output *output, const struct verdict *verdict, const char *result)
{
    static const char *const stamps[] = {[STAMP_SAME] = "same", [STAMP_DIFFERS] = "differs"};
    const struct digest *value = verdict->actual ? verdict->actual : verdict->expected;
    output_text(output, result ? "{\"type\":\"file\"" : "{\"type\":\"error\"");
    write_field(output, "name", verdict->name);
    write_field(output, "path", verdict->path);
    if (verdict->line > 0)
        output_format(output, ",\"line\":%zu", verdict->line);
    write_field(output, "result", result);
    write_field(output, "from", verdict->old_name);
    write_field(output, "algorithm", value ? value->algorithm->name : NULL);
    write_value(output, "expected", verdict->expected);
    write_value(output, "actual", verdict->actual);
    write_field(output, "stamp", stamps[verdict->stamp]);
    write_reason(output, verdict->cause);
    write_suspicions(output, verdict->suspicions);
    output_text(output, "}");
    output_end_record(output, '\n');
}
