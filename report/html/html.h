/* The report as one page that needs nothing else. web/report/ holds its markup and scripts. */
#ifndef REPORT_HTML_HTML_H
#define REPORT_HTML_HTML_H

#include "driver/result.h"

/* The file appears whole or not at all. */
bool html_write(const char *path, const struct results *results, struct error *error);

#endif
