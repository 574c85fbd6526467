/* The lines that PGP puts around a clear-signed list. The signature is not checked. */
#include "base/text.h"
#include "manifest/formats.h"

char *pgp_unescape(struct text_list *list, char *text)
{
    if (list->pgp == PGP_HEADERS && text[0] == '\0')
        list->pgp = PGP_BODY;
    return list->pgp == PGP_BODY && text_starts_with(text, "- ") ? text + 2 : text;
}

bool pgp_read(struct text_list *list, char *text)
{
    const size_t key_length = strspn(text, TEXT_BASE64_DIGITS);
    const bool is_header = list->pgp != PGP_BODY && key_length > 0 && text[key_length] == ':';
    const bool is_signature =
        list->pgp == PGP_SIGNATURE && text_is_made_of(text, TEXT_BASE64_DIGITS "=");
    const bool is_outside = list->pgp == PGP_NONE || list->pgp == PGP_ENDED;
    if (text_starts_with(text, "-----BEGIN PGP SIGNED MESSAGE-----"))
        list->pgp = PGP_HEADERS;
    else if (!is_outside && text_starts_with(text, "-----BEGIN PGP SIGNATURE-----"))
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
