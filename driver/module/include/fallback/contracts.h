/* For a file that includes its handout's contracts.h and comes without it. */
#include <assert.h>

#undef ASSERT
#undef REQUIRES
#undef ENSURES

#ifdef DEBUG
#define ASSERT(condition) assert(condition)
#else
#define ASSERT(condition) ((void)0)
#endif
#define REQUIRES(condition) ASSERT(condition)
#define ENSURES(condition) ASSERT(condition)
