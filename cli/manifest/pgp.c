/* The lines that PGP puts around a clear-signed list. The signature is not checked. */
#include "base/text.h"
#include "manifest/dialects.h"

char *pgp_unescape(struct reader *reader, char *line)
{
    if (reader->pgp == PGP_HEADERS && line[0] == '\0')
        reader->pgp = PGP_BODY;
    return reader->pgp == PGP_BODY && text_starts_with(line, "- ") ? line + 2 : line;
}

static bool is_header(const char *line)
{
    const size_t key_length = strspn(line, TEXT_BASE64_DIGITS);
    return key_length > 0 && line[key_length] == ':';
}

bool pgp_read_line(struct reader *reader, char *line, struct job *job)
{
    if (text_starts_with(line, "-----BEGIN PGP SIGNED MESSAGE-----")) {
        if (!reader->was_signed)
            init_line_notice(reader, job, NOTICE_NOTE,
                             "the PGP signature was not checked; use gpg --verify for that");
        reader->was_signed = true;
        reader->pgp = PGP_HEADERS;
        return true;
    }
    if (reader->pgp == PGP_OUTSIDE)
        return false;
    if (text_starts_with(line, "-----BEGIN PGP SIGNATURE-----")) {
        reader->pgp = PGP_SIGNATURE;
        return true;
    }
    if (text_starts_with(line, "-----END PGP SIGNATURE-----")) {
        reader->pgp = PGP_OUTSIDE;
        return true;
    }
    return (reader->pgp != PGP_BODY && is_header(line)) ||
           (reader->pgp == PGP_SIGNATURE && text_is_made_of(line, TEXT_BASE64_DIGITS "="));
}
