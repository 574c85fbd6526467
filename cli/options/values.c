/* Reads each option's argument, or says what it should have been. */
#include "options/values.h"

#include "base/message.h"
#include "base/quote.h"
#include "base/size.h"

#define SIZE_FORMS                                                                                 \
    "a whole number of bytes, or of K, M, G or T (or KiB...), which are powers of 1024"

static struct output *begin_refusal(enum option_id id, const char *text)
{
    struct output *output = message_begin(NULL);
    output_format(output, "invalid --%s value ", option_rows[id].name);
    quote_always(output, text);
    output_text(output, ": expected ");
    return output;
}

static bool refuse(enum option_id id, const char *text, const char *accepted)
{
    output_text(begin_refusal(id, text), accepted);
    return message_end_usage();
}

static bool take_algorithm(struct settings *settings, const char *text)
{
    settings->algorithm = algorithm_named(text, strlen(text));
    settings->is_algorithm_chosen = true;
    if (settings->algorithm)
        return true;
    struct output *output = begin_refusal(OPT_ALGORITHM, text);
    for (size_t i = 0; i < ALGORITHM_COUNT; i++)
        output_format(output, "%s%s", i == 0 ? "one of " : ", ", algorithms[i].name);
    return message_end_usage();
}

static bool take_kernel(struct settings *settings, const char *text)
{
    settings->kernel = castagnoli_kernel_find(text);
    if (settings->kernel)
        return true;
    struct output *output = begin_refusal(OPT_KERNEL, text);
    for (size_t i = 0; castagnoli_kernel_name(i); i++)
        output_format(output, "%s%s", i == 0 ? "one that this CPU can run: " : ", ",
                      castagnoli_kernel_name(i));
    return message_end_usage();
}

static bool take_expected(struct settings *settings, const char *text)
{
    const struct algorithm *algorithm = settings->algorithm;
    if (digest_parse_pasted(text, algorithm, &settings->expected))
        return true;
    struct output *output = begin_refusal(OPT_EXPECT, text);
    output_format(output, "%s as %zu hex digits (0x allowed), or in base64", algorithm->tag,
                  2 * algorithm->size);
    if (algorithm->parts != PARTS_NONE)
        output_text(output,
                    " (4waSgw==), an S3 multipart value (base64-N, with N from 1 to 10000), "
                    "or a header value (crc32c=4waSgw==,md5=...)");
    return message_end_usage();
}

static bool take_buffer_size(struct settings *settings, const char *text)
{
    uint64_t size;
    if (!size_parse(text, UNITS_BINARY, &size) || size == 0 || size > GIB)
        return refuse(OPT_BUFFER_SIZE, text, "from 1 to 1G: " SIZE_FORMS);
    const size_t chunks = ((size_t)size + CASTAGNOLI_CHUNK_HIGH - 1) / CASTAGNOLI_CHUNK_HIGH;
    settings->buffer_size = chunks * CASTAGNOLI_CHUNK_HIGH;
    return true;
}

static bool take_range(struct settings *settings, const char *text)
{
    const char *rest = size_scan(text, UNITS_BINARY, &settings->range.start);
    return (rest && *rest == ':' && size_parse(rest + 1, UNITS_BINARY, &settings->range.length) &&
            settings->range.length <= UINT64_MAX - settings->range.start) ||
           refuse(OPT_RANGE, text, "START:LENGTH, each " SIZE_FORMS);
}

/* An unset shell variable must not quietly mean the current directory, or no output. */
static bool take_path(const char **path, enum option_id id, const char *text)
{
    *path = text;
    return *text != '\0' || refuse(id, text, "a name");
}

bool values_take(struct settings *settings, enum option_id id, const char *text)
{
    switch (id) {
    case OPT_ALGORITHM:
        return take_algorithm(settings, text);
    case OPT_KERNEL:
        return take_kernel(settings, text);
    case OPT_EXPECT:
        return take_expected(settings, text);
    case OPT_BUFFER_SIZE:
        return take_buffer_size(settings, text);
    case OPT_RANGE:
        return take_range(settings, text);
    case OPT_PART_SIZE:
        return (size_parse(text, UNITS_LIKE_AWS_CLI, &settings->part_size) &&
                settings->part_size > 0) ||
               refuse(id, text, "a size above 0, such as 8388608, 8M, 8MiB or 8MB (all the same)");
    case OPT_JOBS:
        return (size_parse(text, UNITS_NONE, &settings->jobs) && settings->jobs > 0) ||
               refuse(id, text, "a whole number, 1 or more");
    case OPT_STRIP_COMPONENTS:
        return size_parse(text, UNITS_NONE, &settings->strip_components) ||
               refuse(id, text, "a whole number, 0 or more");
    case OPT_EXCLUDE:
        settings->excludes[settings->exclude_count++] = text;
        return true;
    case OPT_OUTPUT:
        return take_path(&settings->output, id, text);
    case OPT_DIRECTORY:
        return take_path(&settings->directory, id, text);
    case OPT_AUDIT:
        return take_path(&settings->audit, id, text);
    default:
        return take_path(&settings->name_list, id, text);
    }
}
