#include "web/pages.h"

static const unsigned char REPORT[] = {
#include "build/gen/report.bytes"
};

static const unsigned char WINDOW[] = {
#include "build/gen/window.bytes"
};

const struct page REPORT_PAGE = {REPORT, sizeof REPORT}, WINDOW_PAGE = {WINDOW, sizeof WINDOW};
