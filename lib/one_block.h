/* fold.h's vectors, where the widest register holds one block. */
#ifndef CASTAGNOLI_ONE_BLOCK_H
#define CASTAGNOLI_ONE_BLOCK_H

typedef block vector;

#define vector_load block_load
#define vector_xor block_xor
#define vector_fold block_fold
#define vector_repeat(a) (a)
#define vector_widen(a) (a)
#define vector_narrow(a) (a)

#endif
