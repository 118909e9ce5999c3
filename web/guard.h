/* Who may use the window, which can run the user's code and read the user's traces.
 *
 *   the token   keeps out the machine's other users, and any page that guesses the port
 *   Host        keeps out a page whose own name has been pointed at 127.0.0.1
 *   Origin      keeps out a page that has learnt the token
 */
#ifndef WEB_GUARD_H
#define WEB_GUARD_H

#include "base/error.h"
#include "web/http.h"

enum { TOKEN_LENGTH = 32 };

struct guard {
    char token[TOKEN_LENGTH + 1]; /* hexadecimal */
};

bool guard_start(struct guard *guard, struct error *error);

/* Why the request is refused, or NULL. */
const char *guard_objection(const struct guard *guard, const struct http_request *request);

#endif
