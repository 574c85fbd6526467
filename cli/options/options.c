/* Reads the command line with getopt_long, and turns it into settings. */
#include "options/options.h"

#include "base/memory.h"
#include "base/message.h"
#include "options/table.h"

#include <getopt.h>
#include <stdlib.h>

/*
 * A whole number of the three-way kernel's HIGH stripes (three lanes each), and of pages. It takes
 * many stripes to outweigh the fixed cost of a read. See the sweep in tests/bench/README.md.
 */
#define DEFAULT_BUFFER_SIZE (CASTAGNOLI_CHUNK_HIGH * 3 * 64)

/* Getopt returns a letter, or this plus the option's id. */
enum { FIRST_LONG_CODE = 256 };

#define ACTS_AT_ONCE (OPTION(HELP) | OPTION(VERSION) | OPTION(LIST_KERNELS))

/* If these were repeated, the earlier value would be ignored, and some work silently not done. */
#define ONLY_ONCE                                                                                  \
    (OPTION(OUTPUT) | OPTION(RANGE) | OPTION(FILES_FROM) | OPTION(FILES0_FROM) |                   \
     OPTION(DIRECTORY) | OPTION(EXPECT) | OPTION(AUDIT) | OPTION(UPDATE) | OPTION(AGAINST) |       \
     OPTION(SHARD))

struct getopt_tables {
    struct option longs[OPTION_COUNT + 1];
    char letters[2 * OPTION_COUNT + 1];
};

static int code_of(enum option_id id)
{
    return option_rows[id].letter ? option_rows[id].letter : FIRST_LONG_CODE + (int)id;
}

static void make_getopt_tables(struct getopt_tables *tables)
{
    *tables = (struct getopt_tables){0};
    char *letters = tables->letters;
    for (enum option_id id = 0; id < OPTION_COUNT; id++) {
        const struct option_row *row = &option_rows[id];
        const int argument = !row->argument            ? no_argument
                             : row->argument[0] == '[' ? optional_argument
                                                       : required_argument;
        tables->longs[id] = (struct option){row->name, argument, NULL, code_of(id)};
        if (row->letter)
            *letters++ = row->letter;
        if (row->letter && row->argument)
            *letters++ = ':';
    }
}

static bool find_option(int code, enum option_id *id)
{
    for (*id = 0; *id < OPTION_COUNT; ++*id) {
        if (code_of(*id) == code)
            return true;
    }
    return false;
}

/* The earlier options that a later one cancels. */
static option_set cancelled_by(enum option_id id)
{
    static const option_set rivals[] = {
        OPTION(BINARY) | OPTION(TEXT),
        OPTION(QUIET) | OPTION(STATUS) | OPTION(WARN),
        OPTION(PROGRESS) | OPTION(NO_PROGRESS),
    };
    for (size_t i = 0; i < COUNT_OF(rivals); i++) {
        if (rivals[i] & option_bit(id))
            return rivals[i];
    }
    return id == OPT_TAG ? OPTION(TEXT) | OPTION(UNTAGGED) : id == OPT_UNTAGGED ? OPTION(TAG) : 0;
}

/* Arguments that depend on -a, which may come after them. */
struct late_arguments {
    const char *expected;
    const char *kernel;
};

/* --list-kernels ignores all that follows it, but for -a. */
static bool read_late_algorithm(int argc, char **argv, const struct getopt_tables *tables,
                                struct settings *settings)
{
    opterr = 0;
    for (int code; (code = getopt_long(argc, argv, tables->letters, tables->longs, NULL)) != -1;) {
        if (code == code_of(OPT_ALGORITHM) && !options_take_value(settings, OPT_ALGORITHM, optarg))
            return false;
    }
    return true;
}

static bool read_options(int argc, char **argv, struct settings *settings, option_set *given,
                         struct late_arguments *late)
{
    struct getopt_tables tables;
    make_getopt_tables(&tables);
    int code;
    while (!(*given & ACTS_AT_ONCE) &&
           (code = getopt_long(argc, argv, tables.letters, tables.longs, NULL)) != -1) {
        enum option_id id;
        if (!find_option(code, &id))
            return message_end_usage();
        if (*given & ONLY_ONCE & option_bit(id)) {
            output_format(message_begin(NULL), "the --%s option can be given only once",
                          option_rows[id].name);
            return message_end_usage();
        }
        *given = (*given & ~cancelled_by(id)) | option_bit(id);
        if (id == OPT_EXPECT)
            late->expected = optarg;
        else if (id == OPT_KERNEL)
            late->kernel = optarg;
        else if (option_rows[id].argument && !options_take_value(settings, id, optarg))
            return false;
    }
    return !(*given & OPTION(LIST_KERNELS)) || read_late_algorithm(argc, argv, &tables, settings);
}

static enum mode mode_of(option_set given)
{
    static const option_set selectors[] = {
        [MODE_CHECK] = OPTION(CHECK),     [MODE_EXPECT] = OPTION(EXPECT),
        [MODE_RANGE] = OPTION(RANGE),     [MODE_COMBINE] = OPTION(COMBINE),
        [MODE_COMPARE] = OPTION(COMPARE), [MODE_BENCHMARK] = OPTION(BENCHMARK),
        [MODE_UPDATE] = OPTION(UPDATE),   [MODE_HELP] = OPTION(HELP),
        [MODE_VERSION] = OPTION(VERSION), [MODE_LIST_KERNELS] = OPTION(LIST_KERNELS),
    };
    enum mode mode = MODE_LIST_KERNELS;
    while (mode > MODE_SUM && !(given & selectors[mode]))
        mode--;
    return mode;
}

static void apply_switches(struct settings *settings, option_set given)
{
    settings->mode = mode_of(given);
    settings->name_list_has_nuls = given & OPTION(FILES0_FROM);
    settings->recursive = given & OPTION(RECURSIVE);
    settings->dereference = given & OPTION(DEREFERENCE);
    settings->one_file_system = given & OPTION(ONE_FILE_SYSTEM);
    settings->strict = given & OPTION(STRICT);
    settings->ignore_missing = given & OPTION(IGNORE_MISSING);
    settings->encoding = given & OPTION(BASE64) ? ENCODING_BASE64 : ENCODING_HEX;
    settings->binary = given & OPTION(BINARY);
    settings->tag = given & OPTION(TAG);
    settings->untagged = given & OPTION(UNTAGGED);
    settings->zero = given & OPTION(ZERO);
    settings->no_names = given & OPTION(NO_NAMES);
    settings->raw = given & OPTION(RAW);
    settings->prune = given & OPTION(PRUNE);
    settings->summary = given & OPTION(SUMMARY);
    settings->json = given & OPTION(JSON);
    settings->tee = given & OPTION(TEE);
    settings->direct = given & OPTION(DIRECT);
    settings->verbosity = given & OPTION(WARN)     ? VERBOSITY_WARN
                          : given & OPTION(QUIET)  ? VERBOSITY_QUIET
                          : given & OPTION(STATUS) ? VERBOSITY_STATUS
                                                   : VERBOSITY_NORMAL;
    settings->progress = given & OPTION(PROGRESS)      ? PROGRESS_ALWAYS
                         : given & OPTION(NO_PROGRESS) ? PROGRESS_NEVER
                                                       : PROGRESS_AUTOMATIC;
    /* A copy must keep its order, --compare is timed, and --against reads no files. */
    if (settings->tee || settings->mode == MODE_COMPARE || settings->against)
        settings->jobs = 1;
}

static bool has_algorithms(const struct settings *settings)
{
    algorithm_set needed = settings_computed(settings);
    for (size_t i = 0; i < settings->typed.count; i++)
        needed |= algorithm_bit(settings->typed.items[i].algorithm);
    for (const struct algorithm *each; (each = algorithm_take(&needed));) {
        const char *failure = algorithm_load(each);
        if (failure) {
            message(each->name, "%s", failure);
            return false;
        }
    }
    return true;
}

bool options_parse(int argc, char **argv, struct settings *settings)
{
    static char program_name[] = PROGRAM_NAME;
    *settings = (struct settings){.algorithm = &algorithm_crc32c,
                                  .excludes = xcalloc((size_t)argc + 1, sizeof *settings->excludes),
                                  .buffer_size = DEFAULT_BUFFER_SIZE};
    argv[0] = program_name; /* for getopt's messages */

    option_set given = 0;
    struct late_arguments late = {0};
    if (!read_options(argc, argv, settings, &given, &late))
        return false;
    if (given & ACTS_AT_ONCE) {
        *settings = (struct settings){.mode = mode_of(given),
                                      .excludes = settings->excludes,
                                      .algorithm = settings->algorithm};
        return true;
    }
    apply_switches(settings, given);

    settings->operands = argv + optind;
    settings->operand_count = optind < argc ? (size_t)(argc - optind) : 0;
    given |= settings->operand_count > 0 ? OPTION(AN_OPERAND) : 0;
    given |= settings->operand_count > 1 ? OPTION(SEVERAL_OPERANDS) : 0;
    given |= settings->accept == ACCEPT_ALL ? OPTION(ACCEPT_ALL) : 0;
    given |= settings->algorithm->is_crc ? 0 : OPTION(NOT_A_CRC);
    given |= algorithm_kernel(settings->algorithm, 0) ? 0 : OPTION(NO_KERNELS);
    given |= settings->algorithm->parts != PARTS_NONE ? 0 : OPTION(NO_PARTS);
    given |= settings->algorithm->writes_untagged || settings->untagged ? 0 : OPTION(ALWAYS_TAGGED);
    return options_check_rules(given, settings->algorithm->name) &&
           (!late.kernel || options_take_value(settings, OPT_KERNEL, late.kernel)) &&
           (!late.expected || options_take_value(settings, OPT_EXPECT, late.expected)) &&
           has_algorithms(settings);
}

void options_free(struct settings *settings)
{
    free(settings->excludes);
    free(settings->expected.part_ends);
}
