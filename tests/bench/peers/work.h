/* The work that every tool times. It is one library, so that all run the same machine code. */
#ifndef PEERS_WORK_H
#define PEERS_WORK_H

#ifdef __cplusplus
extern "C" {
#endif

struct CUstream_st;

/* The first half are bound by arithmetic and the rest by memory, each from short to long. */
enum { WORK_CASES = 6 };

/* Enqueues one case, with so much more arithmetic or memory, up to double. */
void work_launch(int index, int extra_percent, struct CUstream_st *stream);
/* Call it first, untimed. Further calls do nothing. */
void work_prepare(void);

#ifdef __cplusplus
}
#endif

#endif
