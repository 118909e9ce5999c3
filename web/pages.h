/* The two pages, each with its styles and scripts in it. web.mk makes them. */
#ifndef WEB_PAGES_H
#define WEB_PAGES_H

#include <stddef.h>

struct page {
    const unsigned char *bytes;
    size_t length;
};

extern const struct page REPORT_PAGE, WINDOW_PAGE;

#endif
