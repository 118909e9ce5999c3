#include "report/html/html.h"

#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/number.h"
#include "base/text.h"
#include "report/html/pictures.h"
#include "report/report.h"
#include "web/pages.h"

/* Bytes for the whole page. The figures are never cut, so pictures get what they leave. */
enum { PAGE_BUDGET = 9700000 };

static void begin_data(FILE *out, const char *id) {
    fprintf(out, "<script type=\"application/json\" id=\"%s\">", id);
}

/* Returns its length. */
static size_t put_results(FILE *out, const struct results *results) {
    size_t length;
    char *text = results_json_text(results, &length);
    begin_data(out, "results-data");
    fprintf(out, "%s</script>\n", text);
    free(text);
    return length;
}

static void put_heaps(FILE *out, const struct results *results, size_t budget) {
    struct json_writer json = {.out = out};
    begin_data(out, "heaps-data");
    json_begin_object(&json, NULL);
    json_put_count(&json, "smallest_hole", SMALLEST_HOLE);
    json_put_string(&json, "stopped", results->stopped);
    put_pictures(&json, "pictures", results, budget);
    json_end_object(&json);
    fputs("</script>\n", out);
}

bool html_write(const char *path, const struct results *results, struct error *error) {
    struct outfile out;
    if (!outfile_open(&out, path, error))
        return false;
    size_t used = fwrite(REPORT_PAGE.bytes, 1, REPORT_PAGE.length, out.stream);
    used += put_results(out.stream, results);
    put_heaps(out.stream, results, PAGE_BUDGET - (size_t)min_u64(used, PAGE_BUDGET));
    return outfile_commit(&out, error);
}
