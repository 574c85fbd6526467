/* --against takes two lists, or two directories. Anything else is refused, with what to do. */
#include "base/message.h"
#include "options/table.h"

#include <errno.h>
#include <fcntl.h>

/* `list` is null if it is not known. */
static bool refuse_mixture(const char *directory, const char *list)
{
    struct output *text = message_begin(directory);
    output_text(text, "--against compares two lists, or two directories. To verify this "
                      "directory against a list, run: " PROGRAM_NAME " -c ");
    output_name(text, list ? list : "LIST");
    output_text(text, " -C ");
    output_name(text, directory);
    output_text(text, " --audit=.");
    message_end();
    return false;
}

struct side {
    const char *name;
    struct stat status;
    int error;
};

static struct side look_at(const char *name)
{
    struct side side = {.name = name};
    if (name && !text_equals(name, "-") && !path_stat(AT_FDCWD, name, &side.status, 0))
        side = (struct side){name, .error = errno};
    return side;
}

bool options_settle_against(struct settings *settings)
{
    const struct side first = look_at(settings->operand_count == 1         ? settings->operands[0]
                                      : settings_name_no_operand(settings) ? "-"
                                                                           : NULL);
    const struct side second = look_at(settings->against);
    if (!S_ISDIR(first.status.st_mode) && !S_ISDIR(second.status.st_mode)) {
        settings->side = SIDE_LIST;
        return true;
    }
    const struct side *directory = S_ISDIR(second.status.st_mode) ? &second : &first;
    const struct side *other = directory == &first ? &second : &first;
    if (other->error != 0) {
        message_error(other->name, 0, (struct error){.number = other->error});
        return false;
    }
    if (!S_ISDIR(other->status.st_mode))
        return refuse_mixture(directory->name, other->name);
    if (file_id_matches(file_id_of(&first.status), &second.status)) {
        message(second.name,
                "both names lead to this one directory, so there is no copy to verify");
        return false;
    }
    settings->mode = MODE_TWO_DIRECTORIES;
    settings->side = SIDE_DIRECTORY;
    /* No sum is stored, and a CRC can't tell apart two files that each end in their own. */
    if (settings->chosen == 0)
        settings->algorithm = settings->algorithms.items[0] = algorithms[ID_BLAKE3];
    settings->has_two_devices = first.status.st_dev != second.status.st_dev;
    return true;
}
