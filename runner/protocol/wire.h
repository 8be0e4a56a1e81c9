/* Messages between two processes of one build, over a socket.
 *
 * One function describes a message for both directions, so that its writer and its reader cannot
 * disagree: each wire_ call stores its field when sending, and fills it in when receiving. */
#ifndef RUNNER_PROTOCOL_WIRE_H
#define RUNNER_PROTOCOL_WIRE_H

#include "common/base/error.h"
#include "common/base/text.h"

typedef struct {
    bool reading;
    bool overrun; /* the message was shorter than its description */
    Arena *arena;
    Text bytes;
    size_t cursor;
} Wire;

typedef void WireTransfer(Wire *wire, void *message);

/* False if the other end has gone. */
bool wire_send(int socket, WireTransfer *transfer, const void *message);
/* Waits for a whole message, and builds it in `arena`. False if the other end has gone. */
bool wire_receive(int socket, Arena *arena, WireTransfer *transfer, void *message);

/* A field that holds no pointer. */
#define WIRE_PLAIN(wire, field) wire_bytes(wire, &(field), sizeof(field))
void wire_bytes(Wire *wire, void *bytes, size_t count);

/* The text may be NULL. */
void wire_text(Wire *wire, const char **text);

/* A list's length. The items are then there to be transferred one by one. */
#define WIRE_LIST(wire, list)                                                                 \
    do {                                                                                      \
        wire_count(wire, &(list)->count);                                                     \
        if ((wire)->reading) {                                                                \
            (list)->capacity = (list)->count;                                                 \
            (list)->items = arena_array((wire)->arena, (list)->count, sizeof *(list)->items); \
        }                                                                                     \
    } while (0)
void wire_count(Wire *wire, size_t *count);

#endif
