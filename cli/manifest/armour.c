/* The lines that PGP puts around a clear-signed list. The signature is not checked. */
#include "base/text.h"
#include "manifest/dialects.h"

char *remove_dash_escape(const struct parser *parser, char *line)
{
    return parser->armour == ARMOUR_BODY && text_starts_with(line, "- ") ? line + 2 : line;
}

static bool is_header(const char *line)
{
    const size_t key_length = strspn(line, TEXT_BASE64_DIGITS);
    return key_length > 0 && line[key_length] == ':';
}

bool read_armour(struct parser *parser, char *line, struct entry *entry)
{
    if (text_starts_with(line, "-----BEGIN PGP SIGNED MESSAGE-----")) {
        if (!parser->was_signed) {
            entry->kind = ENTRY_NOTE;
            entry->text = "the PGP signature was not checked; use gpg --verify for that";
        }
        parser->was_signed = true;
        parser->armour = ARMOUR_HEADERS;
        return true;
    }
    if (parser->armour == ARMOUR_OUTSIDE)
        return false;
    if (text_starts_with(line, "-----BEGIN PGP SIGNATURE-----")) {
        parser->armour = ARMOUR_SIGNATURE;
        return true;
    }
    if (text_starts_with(line, "-----END PGP SIGNATURE-----")) {
        parser->armour = ARMOUR_OUTSIDE;
        return true;
    }
    return (parser->armour != ARMOUR_BODY && is_header(line)) ||
           (parser->armour == ARMOUR_SIGNATURE && text_is_made_of(line, TEXT_BASE64_DIGITS "="));
}
