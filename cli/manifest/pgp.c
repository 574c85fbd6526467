/* The lines that PGP puts around a clear-signed list. The signature is not checked. */
#include "base/text.h"
#include "manifest/formats.h"

const char *pgp_unescape(struct text_list *list, const char *text)
{
    if (list->pgp == PGP_HEADERS && text_is_made_of(text, TEXT_BLANKS))
        list->pgp = PGP_BODY;
    return list->pgp == PGP_BODY && text_starts_with(text, "- ") ? text + 2 : text;
}

static bool has_header_key(const char *text)
{
    static const char *const keys[] = {
        "Hash:", "Version:", "Comment:", "Charset:", "MessageID:", "NotDashEscaped:"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (text_starts_with(text, keys[i]))
            return true;
    }
    return false;
}

bool pgp_read(struct text_list *list, const char *text)
{
    const bool is_header = list->pgp != PGP_BODY && has_header_key(text);
    const bool is_signature = list->pgp == PGP_SIGNATURE &&
                              strspn(text, TEXT_BASE64_DIGITS "=") >= text_trimmed_length(text);
    const bool is_outside = list->pgp == PGP_NONE || list->pgp == PGP_ENDED;
    if (text_starts_with(text, PGP_MESSAGE_MARK))
        list->pgp = PGP_HEADERS;
    else if (!is_outside && text_starts_with(text, PGP_SIGNATURE_MARK))
        list->pgp = PGP_SIGNATURE;
    else if (!is_outside && text_starts_with(text, "-----END PGP SIGNATURE-----"))
        list->pgp = PGP_ENDED;
    else if (is_outside || !(is_header || is_signature))
        return false;
    if (!list->reader->is_signed) {
        list->reader->is_signed = true;
        give_notice(list->reader, OUTCOME_NOTE,
                    "the PGP signature was not checked; use gpg --verify for that");
    }
    return true;
}

void pgp_finish(const struct text_list *list)
{
    const bool was_open = reader_is_open(list->reader);
    if (list->pgp != PGP_NONE && list->pgp != PGP_ENDED)
        reader_fail_as_cut(list->reader,
                           "the signed list was cut short: it ends before its signature does");
    else if (list->pgp == PGP_ENDED && list->has_unsigned_entry)
        reader_fail(list->reader, "the signed list has entries outside the signed text");
    list->reader->is_refused |= was_open && !reader_is_open(list->reader);
}
