#include "png_file.h"

#include <errno.h>
#include <png.h>
#include <stdio.h>
#include <string.h>

enum { SIGNATURE_BYTES = 8 };

/* The part of reading that libpng may leave by a long jump. */
typedef void Decoder(png_struct *png, png_info *info, Picture *picture);

static bool explain(PngProblem *problem, const char *text)
{
    snprintf(problem->text, sizeof problem->text, "%s", text);
    return false;
}

static _Noreturn void give_up(png_struct *png, const char *text)
{
    explain(png_get_error_ptr(png), text);
    png_longjmp(png, 1);
}

static void on_error(png_struct *png, const char *message)
{
    PngProblem damage;
    snprintf(damage.text, sizeof damage.text, "the PNG does not decode (%s)", message);
    give_up(png, damage.text);
}

/* Warnings are about such things as colour profiles, which are not used. */
static void on_warning(png_struct *png, const char *message)
{
    (void)png, (void)message;
}

static void read_bytes(png_struct *png, png_byte *bytes, size_t count)
{
    FILE *file = png_get_io_ptr(png);
    if (fread(bytes, 1, count, file) < count)
        give_up(png, ferror(file) ? strerror(errno) : "the PNG is cut off");
}

static void decode_size(png_struct *png, png_info *info, Picture *picture)
{
    png_read_info(png, info);
    picture->width = png_get_image_width(png, info);
    picture->height = png_get_image_height(png, info);
}

static void decode_values(png_struct *png, png_info *info, Picture *picture)
{
    png_read_png(png, info, PNG_TRANSFORM_EXPAND | PNG_TRANSFORM_STRIP_16, NULL);
    if (png_get_image_width(png, info) != picture->width ||
        png_get_image_height(png, info) != picture->height)
        give_up(png, "it changed while it was being read");
    png_byte **rows = png_get_rows(png, info);
    size_t channels = png_get_channels(png, info);
    uint8_t *value = picture->values;
    for (size_t y = 0; y < picture->height; y++)
        for (size_t x = 0; x < picture->width; x++)
            *value++ = rows[y][x * channels];
}

static bool try_decoder(png_struct *png, png_info *info, Decoder *decode, Picture *picture)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    decode(png, info, picture);
    return true;
}

static bool read_signature(FILE *file, PngProblem *problem)
{
    png_byte signature[SIGNATURE_BYTES];
    size_t count = fread(signature, 1, sizeof signature, file);
    if (ferror(file))
        return explain(problem, strerror(errno));
    return png_sig_cmp(signature, 0, count) == 0 || explain(problem, "it is not a PNG");
}

static bool read_chunks(FILE *file, Decoder *decode, Picture *picture, PngProblem *problem)
{
    png_struct *png = png_create_read_struct(PNG_LIBPNG_VER_STRING, problem, on_error, on_warning);
    png_info *info = png_create_info_struct(png);
    bool ok = info || explain(problem, strerror(ENOMEM));
    if (ok) {
        png_set_read_fn(png, file, read_bytes);
        png_set_sig_bytes(png, SIGNATURE_BYTES);
        png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
        ok = try_decoder(png, info, decode, picture);
    }
    png_destroy_read_struct(&png, &info, NULL);
    return ok;
}

static bool read_file(const char *path, Decoder *decode, Picture *picture, PngProblem *problem)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return explain(problem, strerror(errno));
    bool ok = read_signature(file, problem) && read_chunks(file, decode, picture, problem);
    fclose(file);
    return ok;
}

bool png_file_read_size(const char *path, Picture *picture, PngProblem *problem)
{
    return read_file(path, decode_size, picture, problem);
}

bool png_file_read(const char *path, const Picture *picture, PngProblem *problem)
{
    Picture view = *picture;
    return read_file(path, decode_values, &view, problem);
}

bool png_file_write(const char *path, const Picture *picture, PngProblem *problem)
{
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = picture->width,
                       .height = picture->height,
                       .format = PNG_FORMAT_GRAY,
                       .flags = PNG_IMAGE_FLAG_FAST};
    return png_image_write_to_file(&image, path, false, picture->values, 0, NULL) ||
           explain(problem, image.message);
}
