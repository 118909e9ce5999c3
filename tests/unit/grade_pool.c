#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"
#include "grade/pool.h"
#include "tests/check.h"

static void start(struct pool *pool, const char *script, double seconds) {
    struct strings command = {0};
    struct error error;
    strings_split(&command, "sh -c", " ");
    strings_add(&command, "%s", script);
    CHECKF(pool_start(pool, (struct spawn){.argv = command.items}, STDERR_FILENO, seconds, NULL,
                      &error),
           "%s", error.text);
    strings_free(&command);
}

/* Each job fails if another is at work during its turn. Every third asks for none. */
TEST(grade_pool_gives_each_turn_alone) {
    static const char CHECKER[] = "touch busy.$$; sleep 0.05; rm busy.$$";
    static const char TIMER[] = "touch busy.$$; sleep 0.02; rm busy.$$; printf x >&0;"
                                "dd bs=1 count=1 >/dev/null 2>&1; touch busy.$$; sleep 0.03;"
                                "[ \"$(echo busy.*)\" = busy.$$ ] && rm busy.$$";
    struct pool pool;
    pool_open(&pool, 3);
    size_t most = 0;
    for (int started = 0, done = 0; done < 12;) {
        while (started < 12 && pool_has_room(&pool))
            start(&pool, started++ % 3 ? TIMER : CHECKER, 1000);
        most = pool.count > most ? pool.count : most;
        struct ended_job ended;
        if (pool_step(&pool, &ended)) {
            CHECK(!ended.overdue && ended.status == 0);
            done++;
        }
    }
    CHECK(most >= 3 && most <= 6);
    pool_close(&pool);
}

TEST(grade_pool_kills_a_job_that_is_overdue) {
    struct pool pool;
    struct ended_job ended;
    pool_open(&pool, 1);
    start(&pool, "kill -STOP $$", 0.1);
    while (!pool_step(&pool, &ended))
        continue;
    CHECK(ended.overdue && WIFSIGNALED(ended.status));
    pool_close(&pool);
}
