/* A sidecar's name is a file's, then an algorithm's, and perhaps `sum` or .txt. */
#include "base/memory.h"
#include "base/text.h"
#include "manifest/formats.h"

#include <fnmatch.h>

void list_name_read(struct text_list *list, const char *path)
{
    if (list->reader->settings->mode != MODE_CHECK)
        return;
    if (fnmatch("*.[sS][fF][vV]", path, 0) == 0)
        list->clues.place = IN_AN_SFV;
    const char *base = path_base_name(path);
    size_t end = strlen(base) - (text_ends_with(base, ".txt") ? strlen(".txt") : 0);
    end -= end > strlen("sum") && text_starts_with(base + end - strlen("sum"), "sum")
               ? strlen("sum")
               : 0;
    size_t start = end;
    while (start > 0 && base[start - 1] != '.')
        start--;
    const struct algorithm *named = start > 1 ? algorithm_named(base + start, end - start) : NULL;
    if (!named)
        return;
    list->clues.named = algorithm_bit(named);
    list->sums.sidecar_target = require_memory(strndup(path, (size_t)(base - path) + start - 1));
}
