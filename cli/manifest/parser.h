/* Turns a manifest's lines into entries, whatever their dialect. It does no I/O. */
#ifndef MANIFEST_PARSER_H
#define MANIFEST_PARSER_H

#include "base/lines.h"
#include "digest/digest.h"

enum entry_kind {
    ENTRY_NONE,
    ENTRY_SUM,         /* name, digest */
    ENTRY_NO_CHECKSUM, /* name */
    ENTRY_MALFORMED,   /* perhaps with text, for what it looks like */
    ENTRY_NOTE,        /* text */
    ENTRY_FAULT,       /* text: something was lost, so the check fails */
    ENTRY_DAMAGE,      /* text: the same, and the rest can't be trusted */
    ENTRY_UNDECIDED,   /* inside the parser only */
};

struct entry {
    enum entry_kind kind;
    size_t line;
    const char *name;
    const char *text; /* static */
    struct digest digest;
    bool is_untagged; /* only the width of its hex value told the algorithm */
    bool is_literal;  /* its name is a file's, even if it is `-` */
    bool is_foreign;  /* malformed, but surely another algorithm's entry */
};

/* Set the first group, and zero the rest. */
struct parser {
    const struct algorithm *preferred; /* for untagged values of its width */
    const char *sidecar_target;        /* what a lone value is the sum of, or null */
    bool has_nul_ends;                 /* so names are not escaped */
    bool is_standard_input_taken;      /* so `-` names nothing */
    bool is_utf16;

    /* What each dialect remembers */
    enum { STYLE_UNSETTLED, STYLE_TWO_SEPARATORS, STYLE_ONE_SEPARATOR } style;
    bool has_base64;
    enum { CLOUD_NONE, CLOUD_LISTING, CLOUD_VALUES } cloud;
    char *object; /* the latest in a listing */
    bool awaits_checksum;
    char *closed_object;
    enum { ARMOUR_OUTSIDE, ARMOUR_HEADERS, ARMOUR_BODY, ARMOUR_SIGNATURE } armour;
    bool was_signed;

    /* Tab-led lines, each NUL-ended, that a later line may show to be objects with no checksum */
    char *held;
    size_t held_start;
    size_t held_used;
    size_t held_capacity;
    size_t held_line;
    bool were_any_dismissed;

    /* What parser_next() has still to give, after any held lines */
    struct entry earlier;
    struct entry current;
};

/* Takes a line, which it may alter, or null at the end. Then call parser_next() until it fails. */
void parser_feed(struct parser *parser, const struct line *line, size_t number);

/* An entry is good until the next line is fed. */
bool parser_next(struct parser *parser, struct entry *entry);

void parser_free(struct parser *parser);

#endif
