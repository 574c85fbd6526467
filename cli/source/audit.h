/* --audit: remembers what the manifests name, then walks a tree for the files that they don't. */
#ifndef SOURCE_AUDIT_H
#define SOURCE_AUDIT_H

#include "source/name_set.h"
#include "source/walk.h"

struct audit {
    const struct settings *settings;
    char *current_directory; /* absolute; manifests are named from it */
    char *data_directory;    /* absolute */
    struct file_id piped_manifest;
    struct name_set listed;
    struct walk walk;
    struct error loss; /* a listed name was lost, so a walk would call its file unlisted */
    bool is_over;
};

/* Without --audit, none of these does anything. */
void audit_init(struct audit *audit, const struct settings *settings);
void audit_add_file(struct audit *audit, const char *name);
void audit_add_manifest(struct audit *audit, const char *name);
void audit_abandon(struct audit *audit); /* a manifest could not be read to its end */
bool audit_is_to_begin(const struct audit *audit);
enum pull audit_next(struct audit *audit, struct job *job);
void audit_free(struct audit *audit);

#endif
