"""Writes PNG files of every colour type, depth and interlacing, with only the standard library."""
import struct
import zlib

GREY, RGB, PALETTE, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6
CHANNELS = {GREY: 1, RGB: 3, PALETTE: 1, GREY_ALPHA: 2, RGBA: 4}
DEPTHS = {GREY: (1, 2, 4, 8, 16), RGB: (8, 16), PALETTE: (1, 2, 4, 8), GREY_ALPHA: (8, 16),
          RGBA: (8, 16)}
# Each pass's first column, first row, and steps across and down.
ADAM7 = ((0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2),
         (0, 1, 1, 2))


def chunk(name, data):
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))


def header(width, height, colour=GREY, depth=8, interlaced=False):
    fields = struct.pack(">IIBBBBB", width, height, depth, colour, 0, 0, interlaced)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", fields)


def scanline(pixels, depth):
    bits = "".join(format(sample, f"0{depth}b") for pixel in pixels for sample in pixel)
    bits += "0" * (-len(bits) % 8)
    return b"\0" + int(bits, 2).to_bytes(len(bits) // 8, "big")


def assemble(opening, scanlines):
    return opening + chunk(b"IDAT", zlib.compress(scanlines)) + chunk(b"IEND", b"")


def encode(rows, colour, depth, interlaced=False, extras=b""):
    """Each pixel is a tuple of samples. `extras` are the chunks that precede the data."""
    lines = [scanline(row[left::across], depth)
             for left, top, across, down in (ADAM7 if interlaced else [(0, 0, 1, 1)])
             for row in rows[top::down] if row[left::across]]
    return assemble(header(len(rows[0]), len(rows), colour, depth, interlaced) + extras,
                    b"".join(lines))


def encode_mask(rows):
    return encode([[(int(value),) for value in row] for row in rows], GREY, 1)
