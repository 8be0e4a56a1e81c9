#include "runner/protocol/wire.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>

/* A worker runs users' code, which may have scribbled on anything: lengths are not trusted. */
enum { LONGEST_MESSAGE = 1 << 30 };

void wire_bytes(Wire *wire, void *bytes, size_t count)
{
    if (!wire->reading) {
        text_add_slice(&wire->bytes, bytes, count);
    } else if (count <= wire->bytes.length - wire->cursor) {
        memcpy(bytes, wire->bytes.bytes + wire->cursor, count);
        wire->cursor += count;
    } else {
        memset(bytes, 0, count);
        wire->overrun = true;
    }
}

void wire_count(Wire *wire, size_t *count)
{
    WIRE_PLAIN(wire, *count);
    if (wire->reading && *count > wire->bytes.length - wire->cursor) {
        *count = 0;
        wire->overrun = true;
    }
}

void wire_text(Wire *wire, const char **text)
{
    size_t size = !wire->reading && *text ? strlen(*text) + 1 : 0;
    wire_count(wire, &size);
    if (wire->reading)
        *text = size ? arena_array(wire->arena, size + 1, 1) : NULL;
    if (size)
        wire_bytes(wire, (char *)*text, size);
}

static bool send_all(int socket, const char *bytes, size_t count)
{
    while (count) {
        ssize_t sent = send(socket, bytes, count, MSG_NOSIGNAL);
        if (sent < 0 && errno == EINTR)
            continue;
        if (sent <= 0)
            return false;
        bytes += sent;
        count -= (size_t)sent;
    }
    return true;
}

static bool receive_all(int socket, char *bytes, size_t count)
{
    while (count) {
        ssize_t got = recv(socket, bytes, count, 0);
        if (got < 0 && errno == EINTR)
            continue;
        if (got <= 0)
            return false;
        bytes += got;
        count -= (size_t)got;
    }
    return true;
}

bool wire_send(int socket, WireTransfer *transfer, const void *message)
{
    Arena *scratch = arena_new();
    Wire wire = {.arena = scratch, .bytes = text_new(scratch)};
    transfer(&wire, (void *)message);
    bool sent = send_all(socket, (const char *)&wire.bytes.length, sizeof wire.bytes.length) &&
                send_all(socket, wire.bytes.bytes, wire.bytes.length);
    arena_free(scratch);
    return sent;
}

bool wire_receive(int socket, Arena *arena, WireTransfer *transfer, void *message)
{
    Wire wire = {.reading = true, .arena = arena};
    if (!receive_all(socket, (char *)&wire.bytes.length, sizeof wire.bytes.length) ||
        wire.bytes.length > LONGEST_MESSAGE)
        return false;
    wire.bytes.bytes = arena_array(arena, wire.bytes.length, 1);
    if (!receive_all(socket, wire.bytes.bytes, wire.bytes.length))
        return false;
    transfer(&wire, message);
    return !wire.overrun;
}
