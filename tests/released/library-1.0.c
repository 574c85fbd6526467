/* A program written for libcastagnoli 1.0. It uses every function and macro of that release. */
#include <castagnoli.h>

#include <err.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition) ((condition) ? (void)0 : errx(EXIT_FAILURE, "%s", #condition))

/* The CRCs of "123456789" and of 32 zeros (RFC 3720). */
#define CHECK UINT32_C(0xe3069283)
#define ZEROS UINT32_C(0x8a9136aa)

static void use_kernels(void)
{
    const char *name = "";
    for (size_t i = 0; castagnoli_kernel_name(i); i++) {
        name = castagnoli_kernel_name(i);
        castagnoli_kernel *kernel = castagnoli_kernel_find(name);
        REQUIRE(kernel && kernel(0, "123456789", 9) == CHECK);
    }
    REQUIRE(strcmp(name, "portable") == 0);
    REQUIRE(!castagnoli_kernel_find("no such kernel"));
}

int main(void)
{
    const uint32_t head = castagnoli_crc32c(0, "1234", 4);
    const uint32_t tail = castagnoli_crc32c(0, "56789", 5);
    REQUIRE(castagnoli_crc32c(head, "56789", 5) == CHECK);
    REQUIRE(castagnoli_crc32c(head, NULL, 0) == head);
    REQUIRE(castagnoli_combine(head, tail, 5) == CHECK);
    REQUIRE(castagnoli_zeros(0, 32) == ZEROS);
    REQUIRE(strncmp(castagnoli_version(), CASTAGNOLI_VERSION, strlen("1.")) == 0);
    REQUIRE(CASTAGNOLI_CHUNK_HIGH > CASTAGNOLI_CHUNK_MIDDLE);
    REQUIRE(CASTAGNOLI_CHUNK_MIDDLE > CASTAGNOLI_CHUNK_LOW);
    use_kernels();
    return EXIT_SUCCESS;
}
