#include "common/output/csv_cell.h"

#include <csv.h>
#include <string.h>

void csv_cell_write(FILE *out, const char *text)
{
    if (strpbrk(text, ",;\""))
        csv_fwrite(out, text, strlen(text));
    else
        fputs(text, out);
}
