#ifndef BASE_VERSION_H
#define BASE_VERSION_H

#define MALLOCLAB_VERSION "1.0.0"

#endif
